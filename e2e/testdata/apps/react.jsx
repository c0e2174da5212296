import { useState } from "react";
import { mount } from "./mount.jsx";

mount(function Booking() {
  const [form, setForm] = useState({ name: "", day: "", room: "", agreed: false, code: "", digits: "" });
  const bind = (key, clean = (value) => value) => ({
    value: form[key],
    onChange: ({ target }) => setForm({ ...form, [key]: clean(target.value) }),
  });
  window.state = () => form;
  return (
    <form onSubmit={(event) => event.preventDefault()}>
      <input aria-label="Name" {...bind("name")} />
      <input aria-label="Day" type="date" {...bind("day")} />
      <select aria-label="Room" {...bind("room")}>
        <option value="">Choose</option>
        <option value="s">Single</option>
        <option value="d">Double</option>
      </select>
      <input
        aria-label="Agreed"
        type="checkbox"
        checked={form.agreed}
        onChange={({ target }) => setForm({ ...form, agreed: target.checked })}
      />
      <input aria-label="Code" {...bind("code", (value) => value.toUpperCase())} />
      <input aria-label="Digits" {...bind("digits", (value) => value.replace(/\D/g, ""))} />
      <input aria-label="Fixed text" value="fixed" onChange={() => {}} />
      <input aria-label="Fixed day" type="date" value="2030-01-01" onChange={() => {}} />
      <input aria-label="Fixed box" type="checkbox" checked={false} onChange={() => {}} />
      <select aria-label="Fixed list" value="One" onChange={() => {}}>
        <option>One</option>
        <option>Two</option>
      </select>
      <button type="submit" disabled={!(form.name && form.day && form.room && form.agreed)}>
        Book
      </button>
    </form>
  );
});
