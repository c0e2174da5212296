// The visible todos on one line, such as "Buy milk (done), Walk the dog (editing)".
[...document.querySelectorAll("#todo-list li")]
  .map((row) => {
    const marks = { done: ".completed", editing: ".editing" };
    const held = Object.keys(marks).filter((mark) => row.matches(marks[mark]));
    return row.querySelector("label").textContent + held.map((mark) => ` (${mark})`).join("");
  })
  .join(", ");
