package local_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/local"
)

func ExampleOpen() {
	home, err := os.MkdirTemp("", "afterword")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(home)

	// The zero Options would use the user's own store, and the repository of the current folder.
	client, err := local.Open(local.Options{Home: home, Dir: home, Store: "local", Project: "shop", Actor: "planner"})
	if err != nil {
		log.Fatal(err)
	}
	defer client.Close()

	written, err := client.Remember(context.Background(), afterword.Draft{Text: "Invoices round half to even"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(written.Note.Kind, "by", written.Note.Source.Actor)
	// Output: finding by planner
}
