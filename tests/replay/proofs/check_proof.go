// Checks a .tlog-proof with Go's own note and tlog packages, and prints the event's line.
// Usage: check_proof VERIFIER_KEY FILE...
package main

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"log"
	"os"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/mod/sumdb/note"
	"golang.org/x/mod/sumdb/tlog"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func digest(text string) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(text)))
}

// link follows "Links" in docs/format.md. A part that a proof discloses is an object that starts with its salt.
func link(extra string) []byte {
	found := regexp.MustCompile(`^(?s)(.*),"link":"\w{64}","previous":"(\w{64})"}$`).FindStringSubmatch(extra)
	body, previous := found[1], found[2]
	for _, part := range []string{`,"said":({"salt":.*}),"answer":`, `,"answer":({"salt":.*}),"trace":`} {
		if at := regexp.MustCompile(part).FindStringSubmatchIndex(body); at != nil {
			body = body[:at[2]] + `"erased:` + digest(body[at[2]:at[3]]) + `"` + body[at[3]:]
		}
	}
	return must(hex.DecodeString(digest(previous + body)))
}

func main() {
	verifiers := note.VerifierList(must(note.NewVerifier(os.Args[1])))
	for _, file := range os.Args[2:] {
		proof, signed, _ := strings.Cut(string(must(os.ReadFile(file))), "\n\n")
		head := strings.Split(must(note.Open([]byte(signed), verifiers)).Text, "\n")
		lines := strings.Split(proof, "\n")
		extra := string(must(base64.StdEncoding.DecodeString(strings.TrimPrefix(lines[1], "extra "))))
		index := must(strconv.ParseInt(strings.TrimPrefix(lines[2], "index "), 10, 64))
		var path tlog.RecordProof
		for _, line := range lines[3:] {
			path = append(path, must(tlog.ParseHash(line)))
		}
		size, root := must(strconv.ParseInt(head[1], 10, 64)), must(tlog.ParseHash(head[2]))
		if err := tlog.CheckRecord(path, size, root, index, tlog.RecordHash(link(extra))); err != nil {
			log.Fatal(file, ": ", err)
		}
		fmt.Println(extra)
	}
}
