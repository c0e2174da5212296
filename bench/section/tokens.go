package section

import (
	"sync"

	"github.com/tiktoken-go/tokenizer/codec"
)

var o200k = sync.OnceValue(codec.NewO200kBase)

func countTokens(text string) int {
	count, err := o200k().Count(text)
	if err != nil {
		// Only a regular expression's timeout can fail it, and the codec sets none.
		panic(err)
	}
	return count
}
