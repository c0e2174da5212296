import * as Dialog from "@radix-ui/react-dialog";
import * as Select from "@radix-ui/react-select";
import * as Slider from "@radix-ui/react-slider";
import { useState } from "react";
import { mount } from "./mount.jsx";

const fruits = ["Apple", "Pear", ...Array.from({ length: 60 }, (_, i) => `Berry ${i + 1}`)];

function Fruit({ label, ...props }) {
  return (
    <Select.Root {...props}>
      <Select.Trigger aria-label={label}>
        <Select.Value placeholder="Choose" />
      </Select.Trigger>
      <Select.Portal>
        <Select.Content position="popper" style={{ background: "white", maxHeight: 200 }}>
          <Select.Viewport>
            {fruits.map((fruit) => (
              <Select.Item key={fruit} value={fruit}>
                <Select.ItemText>{fruit}</Select.ItemText>
              </Select.Item>
            ))}
          </Select.Viewport>
        </Select.Content>
      </Select.Portal>
    </Select.Root>
  );
}

mount(function Order() {
  const [fruit, setFruit] = useState("");
  const [weight, setWeight] = useState(20);
  const [gift, setGift] = useState("");
  const [to, setTo] = useState("");
  window.state = () => ({ fruit, weight, gift, to });
  return (
    <>
      <Fruit label="Fruit" value={fruit} onValueChange={setFruit} />
      <Fruit label="Fixed" value="Apple" />
      <Slider.Root
        value={[weight]}
        step={5}
        onValueChange={([value]) => setWeight(value)}
        style={{ position: "relative", display: "flex", width: 200, height: 20 }}
      >
        <Slider.Track style={{ flexGrow: 1, background: "silver" }} />
        <Slider.Thumb aria-label="Weight" style={{ display: "block", width: 20, height: 20, background: "navy" }} />
      </Slider.Root>
      <Dialog.Root>
        <Dialog.Trigger>Add a gift</Dialog.Trigger>
        <Dialog.Portal>
          <Dialog.Overlay style={{ position: "fixed", inset: 0, background: "#0008" }} />
          <Dialog.Content aria-describedby={undefined} style={{ position: "fixed", inset: "30%", background: "white" }}>
            <Dialog.Title>Gift</Dialog.Title>
            <input aria-label="To" value={to} onChange={({ target }) => setTo(target.value)} />
            <Fruit label="Kind" value={gift} onValueChange={setGift} />
            <Dialog.Close>Done</Dialog.Close>
          </Dialog.Content>
        </Dialog.Portal>
      </Dialog.Root>
    </>
  );
});
