// Runs External Secrets templates with Go's own engine. Reads {"templates": [...], "data": {...}} and prints the
// results as a list. The functions are those of External Secrets that the templates use.
package main

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"strings"
	"text/template"
)

func main() {
	var input struct {
		Templates []string
		Data      map[string]string
	}
	must(json.NewDecoder(os.Stdin).Decode(&input))
	functions := template.FuncMap{
		"b64enc":   func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) },
		"toString": func(value any) string { return fmt.Sprint(value) },
		"fromJson": func(text string) (value any, err error) {
			err = json.Unmarshal([]byte(text), &value)
			return value, err
		},
		"toJson": func(value any) (string, error) {
			text, err := json.Marshal(value)
			return string(text), err
		},
	}
	results := []string{}
	for _, text := range input.Templates {
		parsed, err := template.New("secret").Option("missingkey=error").Funcs(functions).Parse(text)
		must(err)
		var result strings.Builder
		must(parsed.Execute(&result, input.Data))
		results = append(results, result.String())
	}
	must(json.NewEncoder(os.Stdout).Encode(results))
}

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
