// Command server is an MCP server that misbehaves on request. It needs only the standard library, and also runs under WASI.
package main

import (
	"bufio"
	"encoding/json"
	"os"
	"strconv"
	"strings"
	"time"
)

type object = map[string]any

type request struct {
	ID     json.RawMessage
	Method string
	Params struct {
		Name, Cursor string
		Arguments    struct{ Text, To string }
	}
}

var (
	tools     = strings.Fields("echo pid env fail crash hang freeze cancelled grow huge flood child read write link hoard spin now")
	cancelled int
	hoard     [][]byte
)

func main() {
	mode := strings.Join(os.Args[1:], " ")
	switch mode {
	case "silent":
		time.Sleep(time.Hour)
	case "broken":
		die()
	}
	lines := bufio.NewScanner(os.Stdin)
	for lines.Scan() {
		var r request
		if err := json.Unmarshal(lines.Bytes(), &r); err != nil {
			panic(err)
		}
		if mode == "garbage" {
			os.Stdout.WriteString("Welcome!\n{\"level\":\"info\"}\n\xff\x00{\n\nloading... ")
		}
		if result := answer(r, mode); result != nil {
			send(object{"id": r.ID, "result": result})
		}
	}
}

func send(message object) {
	message["jsonrpc"] = "2.0"
	json.NewEncoder(os.Stdout).Encode(message)
}

func die() {
	println("cannot go on with", os.Getenv("LICENCE"))
	os.Exit(3)
}

func answer(r request, mode string) object {
	switch r.Method {
	case "initialize":
		return object{"protocolVersion": "2025-06-18", "capabilities": object{"tools": object{}}, "serverInfo": object{"name": "test"}}
	case "ping":
		return object{}
	case "notifications/cancelled":
		cancelled++
	case "tools/list":
		if mode == "endless" {
			return object{"tools": []object{}, "nextCursor": "again"}
		}
		at, _ := strconv.Atoi(r.Params.Cursor)
		page := object{"tools": []object{{"name": tools[at], "inputSchema": object{"type": "object"}}}}
		if at+1 < len(tools) {
			page["nextCursor"] = strconv.Itoa(at + 1)
		}
		return page
	case "tools/call":
		if r.Params.Name == "hang" {
			return nil
		}
		text, err := call(r.Params.Name, r.Params.Arguments.Text, r.Params.Arguments.To)
		if err != nil {
			text = err.Error()
		}
		return object{"content": []object{{"type": "text", "text": text}}, "isError": err != nil || r.Params.Name == "fail"}
	}
	return nil
}

func call(tool, text, to string) (string, error) {
	switch tool {
	case "pid":
		return strconv.Itoa(os.Getpid()), nil
	case "env":
		return strings.Join(os.Environ(), "\n"), nil
	case "crash":
		if log, err := os.OpenFile(text, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600); err == nil {
			log.WriteString("called\n")
		}
		die()
	case "freeze":
		time.Sleep(time.Hour)
	case "cancelled":
		return strconv.Itoa(cancelled), nil
	case "grow":
		tools = append(tools, text)
		send(object{"method": "notifications/tools/list_changed"})
	case "huge":
		return strings.Repeat("x", 17<<20), nil
	case "flood":
		os.Stderr.WriteString(strings.Repeat("using "+os.Getenv("LICENCE")+"\n", 5000))
	case "child":
		child, err := os.StartProcess(os.Args[0], []string{"server", "silent"}, &os.ProcAttr{Files: []*os.File{nil, os.Stdout, os.Stderr}})
		if err != nil {
			return "", err
		}
		return strconv.Itoa(child.Pid), nil
	case "read":
		content, err := os.ReadFile(text)
		return string(content), err
	case "write":
		return "", os.WriteFile(to, []byte(text), 0o600)
	case "link":
		return "", os.Symlink(text, to)
	case "hoard":
		hoard = append(hoard, make([]byte, 600<<20))
	case "spin":
		for {
		}
	case "now":
		return strconv.FormatInt(time.Now().Unix(), 10), nil
	}
	return text, nil
}
