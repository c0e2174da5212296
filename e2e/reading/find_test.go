package reading

import (
	"strings"
	"testing"

	"github.com/tabwire/tabwire/e2e/harness"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

func TestFindRanksTheMeantElementFirst(t *testing.T) {
	t.Parallel()
	a := harness.NewAgent(t)
	a.Open(`<script>onclick = e => e.target.id && did(e.target.id)</script>
		<header><input id=search type=search placeholder="What do you need?"><a id=login href=#in>Sign in</a><button id=cart class=icon-cart style="width:30px;height:30px"></button></header>
		<p>We never share your email. Delete your account at any time.</p>
		<table><tr><td>Adam<td><button>Edit</button><button id=adam>Delete</button><tr><td>Ada<td><button>Edit</button><button id=ada>Delete</button>
		<tr><td>Zoë<td><button id=zoe>Edit</button><button>Delete</button></table>
		<fieldset><legend>Billing</legend><label>City <input></label></fieldset><fieldset><legend>Shipping</legend><label>City <input id=city></label></fieldset>
		<label>E-mail address <input id=mail type=email></label><label><input id=news type=checkbox>Send me newsletters</label>
		<div class=plan><h3>Basic</h3><div><button>Choose</button></div></div><div class=plan><h3>Team</h3><div><button id=team>Choose</button></div></div>
		<button id=cjk>注文を確定する</button><iframe src=` + a.OtherPage(`<button onclick="did('pay')">Pay now</button>`) + `></iframe>`)
	for query, id := range map[string]string{
		"the delete button in Ada's row": "ada", "remove Adam": "adam", "edit zoe": "zoe", "email field": "mail", "search box": "search",
		"login link": "login", "shopping cart": "cart", "shipping city": "city", "newsletter checkbox": "news", "choose the team plan": "team",
		"注文": "cjk", "pay button": "pay",
	} {
		found := a.Call("find", args{"query": query})
		best := firstPageLine(found)
		if ref := harness.RefPattern.FindStringSubmatch(best); ref == nil {
			t.Errorf("%q found:\n%s", query, found)
		} else if id == "pay" {
			expect.Contains(t, best, "Pay now")
		} else if !strings.Contains(a.Call("query", args{"selector": "#" + id}), ref[0]) {
			t.Errorf("%q should find #%s first, but found:\n%s", query, id, found)
		}
	}
	expect.Contains(t, a.Call("find", args{"query": "zeppelin"}), "Nothing matches")
}

func TestPageTextInThreeFormats(t *testing.T) {
	t.Parallel()
	a := harness.AgentOnPage(t, `<nav><a href=/shop>Shop menu</a></nav><article><h1>On bees</h1><p>`+strings.Repeat("Bees keep warm in winter, by shivering together. ", 20)+`</p>
		<p>See <a href=/hive>the <em>hive</em></a>, H<sub>2</sub>O and <span>sun</span><span>light</span>.</p><ol start=3><li>Smoke<li>Lift</ol>
		<table><tr><th>Kind<th>Count<tr><td>Drone<td>200</table><pre>a
  b</pre><div><template shadowrootmode=closed><p>From a root <slot></slot></p></template>and a slot</div></article><footer>Legal notes</footer>`)
	expect.Contains(t, a.Call("get_page_text", nil), "Shop menu", "See the hive, H2O and sunlight.", "Drone | 200", "a\n  b", "From a root and a slot", "Legal notes")
	expect.Contains(t, a.Call("get_page_text", args{"format": "markdown"}), "# On bees", "[the *hive*]("+a.Origin+"/hive)", "3. Smoke", "| Drone | 200 |", "```\na\n  b")
	article := a.Call("get_page_text", args{"format": "article"})
	expect.Contains(t, article, "On bees", "shivering", "Drone", "From a root")
	expect.Lacks(t, article, "Shop menu", "Legal notes")
}

func TestPageTextKeepsThingsApart(t *testing.T) {
	t.Parallel()
	a := harness.AgentOnPage(t, `<div style="display:flex"><span>12g</span><span>34g</span></div><button>Yes</button><button>No</button>
		<div role=table><div role=row style="display:flex"><span role=cell>Fig</span><span role=cell>7</span></div></div>
		<table><tr><td><div>Plum</div><td><div>9</div></table><p>one<br>two</p>`)
	text := a.Call("get_page_text", nil)
	expect.Lacks(t, text, "12g34g", "YesNo", "Fig7", "onetwo")
	expect.Contains(t, text, "Plum | 9")
}

// firstPageLine is the line after the mark that opens a reply's page content.
func firstPageLine(reply string) string {
	_, marked, _ := strings.Cut(reply, ">\n")
	line, _, _ := strings.Cut(marked, "\n")
	return line
}
