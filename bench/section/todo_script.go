package section

import (
	"github.com/tabwire/tabwire/bench/arena"
	"github.com/tabwire/tabwire/bench/driver"

	_ "embed"
)

//go:embed scripts/todo-state.js
var todoStateScript string

// A todoMove is one action of the task, and the list that it must leave on the page.
type todoMove struct {
	verb   arena.Verb
	text   string
	target todoTarget
	leaves string
	// reveals says that the next move needs something that this one puts on the page.
	reveals bool
	// check replaces the script that reads the list.
	check string
}

// A todoTarget is how to pick a move's element out of the replies.
type todoTarget struct {
	// find searches all that still holds, and findNew only what came since the last action.
	find, findNew driver.Finder
	// label is set when the target is plain text.
	label string
	// view is the least that a new snapshot must hold for it.
	view arena.View
}

const (
	ticked  = "Buy milk"
	renamed = "Walk the dog"
	newName = "Feed the cat"
	deleted = "Pay the rent"
)

// todoMoves adds three items, ticks one, renames one, filters, deletes one by hover and clears the completed one.
func todoMoves() []todoMove {
	const prompt, clearCompleted, done = "What needs to be done?", "Clear completed", ticked + " (done), "
	onControl := func(role, name string) todoTarget {
		return todoTarget{find: driver.Named(role, name), view: arena.ViewControls}
	}
	onLabel := func(text string) todoTarget {
		return todoTarget{find: driver.Named("", text), label: text, view: arena.ViewComplete}
	}
	newTodo := onControl("textbox", prompt)
	checkbox := todoTarget{find: driver.CheckboxOf(ticked), view: arena.ViewComplete}
	editor := todoTarget{findNew: driver.OtherThan("textbox", prompt), view: arena.ViewControls}
	deleteButton := todoTarget{find: driver.Named("button", deleted), findNew: driver.OtherThan("button", clearCompleted), view: arena.ViewControls}
	const hoveredRow = "document.querySelector('#todo-list li:hover label')?.textContent"

	return []todoMove{
		{verb: arena.Enter, target: newTodo, text: ticked, leaves: ticked},
		{verb: arena.Enter, target: newTodo, text: renamed, leaves: ticked + ", " + renamed},
		{verb: arena.Enter, target: newTodo, text: deleted, leaves: ticked + ", " + renamed + ", " + deleted, reveals: true},
		{verb: arena.Click, target: checkbox, leaves: done + renamed + ", " + deleted},
		{verb: arena.DoubleClick, target: onLabel(renamed), leaves: done + renamed + " (editing), " + deleted, reveals: true},
		{verb: arena.Replace, target: editor, text: newName, leaves: done + newName + ", " + deleted},
		{verb: arena.Click, target: onControl("link", `"Active"`), leaves: newName + ", " + deleted},
		{verb: arena.Click, target: onControl("link", `"All"`), leaves: done + newName + ", " + deleted},
		{verb: arena.Hover, target: onLabel(deleted), check: hoveredRow, leaves: deleted, reveals: true},
		{verb: arena.Click, target: deleteButton, leaves: done + newName},
		{verb: arena.Click, target: onControl("button", clearCompleted), leaves: newName, reveals: true},
	}
}
