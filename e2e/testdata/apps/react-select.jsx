import { useState } from "react";
import Select from "react-select";
import { mount } from "./mount.jsx";

const options = ["Guinea-Bissau", "Guinea", "Norway", "Peru"].map((label) => ({ label, value: label }));

mount(function Trip() {
  const [home, setHome] = useState(null);
  const [goal, setGoal] = useState(null);
  const [stops, setStops] = useState([]);
  window.state = () => ({ home: home?.value ?? "", goal: goal?.value ?? "", stops: stops.map(({ value }) => value) });
  return (
    <>
      <Select aria-label="Home" options={options} value={home} onChange={setHome} />
      <Select aria-label="Goal" options={options} value={goal} onChange={setGoal} isSearchable={false} />
      <Select aria-label="Stops" options={options} value={stops} onChange={setStops} isMulti />
      <Select aria-label="Fixed" options={options} value={options[2]} onChange={() => {}} />
    </>
  );
});
