"""Reading files, whatever they hold: text, archives, JSON, tables and markup."""
