"""Whether a claim or a sentence answers a question, and how a reply is worded.

matching.py finds claims by their parts. The rest compares words: questions.py makes an `Asked` of a question, told.py a
`Told` of a sentence, and meeting.py says whether the one meets the other. Unlike the reader, which makes a claim only
where it is sure, these take any sentence, and nothing that they work out is stored. words.py holds their English.
"""
