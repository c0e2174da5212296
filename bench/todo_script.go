package main

import _ "embed"

//go:embed pages/todo-state.js
var todoStateScript string

// A todoMove is one action of the task, and the list that it must leave on the page.
type todoMove struct {
	verb   verb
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
	find, findNew finder
	// label is set when the target is plain text.
	label string
	// view is the least that a new snapshot must hold for it.
	view view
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
	onControl := func(role, name string) todoTarget { return todoTarget{find: named(role, name), view: viewControls} }
	onLabel := func(text string) todoTarget {
		return todoTarget{find: named("", text), label: text, view: viewComplete}
	}
	newTodo := onControl("textbox", prompt)
	checkbox := todoTarget{find: checkboxOf(ticked), view: viewComplete}
	editor := todoTarget{findNew: otherThan("textbox", prompt), view: viewControls}
	deleteButton := todoTarget{find: named("button", deleted), findNew: otherThan("button", clearCompleted), view: viewControls}
	const hoveredRow = "document.querySelector('#todo-list li:hover label')?.textContent"

	return []todoMove{
		{verb: enter, target: newTodo, text: ticked, leaves: ticked},
		{verb: enter, target: newTodo, text: renamed, leaves: ticked + ", " + renamed},
		{verb: enter, target: newTodo, text: deleted, leaves: ticked + ", " + renamed + ", " + deleted, reveals: true},
		{verb: click, target: checkbox, leaves: done + renamed + ", " + deleted},
		{verb: doubleClick, target: onLabel(renamed), leaves: done + renamed + " (editing), " + deleted, reveals: true},
		{verb: replace, target: editor, text: newName, leaves: done + newName + ", " + deleted},
		{verb: click, target: onControl("link", `"Active"`), leaves: newName + ", " + deleted},
		{verb: click, target: onControl("link", `"All"`), leaves: done + newName + ", " + deleted},
		{verb: hover, target: onLabel(deleted), check: hoveredRow, leaves: deleted, reveals: true},
		{verb: click, target: deleteButton, leaves: done + newName},
		{verb: click, target: onControl("button", clearCompleted), leaves: newName, reveals: true},
	}
}
