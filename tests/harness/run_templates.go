// Runs External Secrets templates with Go's own engine. It answers each {"template": ..., "data": {...}} with one line,
// {"result": ...} or {"error": ...}. The functions are those of External Secrets that the templates use.
package main

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"strings"
	"text/template"
)

var functions = template.FuncMap{
	"b64enc":   func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) },
	"toString": func(value any) string { return fmt.Sprint(value) },
	"fail":     func(message string) (string, error) { return "", errors.New(message) },
	"fromJson": func(text string) (value any, err error) {
		err = json.Unmarshal([]byte(text), &value)
		return value, err
	},
	"toJson": func(value any) (string, error) {
		text, err := json.Marshal(value)
		return string(text), err
	},
}

func run(text string, data map[string]string) map[string]string {
	var result strings.Builder
	parsed, err := template.New("secret").Option("missingkey=error").Funcs(functions).Parse(text)
	if err == nil {
		err = parsed.Execute(&result, data)
	}
	if err != nil {
		return map[string]string{"error": err.Error()}
	}
	return map[string]string{"result": result.String()}
}

func main() {
	for questions := json.NewDecoder(os.Stdin); ; {
		var question struct {
			Template string
			Data     map[string]string
		}
		if questions.Decode(&question) != nil {
			return
		}
		if err := json.NewEncoder(os.Stdout).Encode(run(question.Template, question.Data)); err != nil {
			log.Fatal(err)
		}
	}
}
