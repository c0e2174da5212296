import { useVirtualizer } from "@tanstack/react-virtual";
import { useRef } from "react";
import { mount } from "./mount.jsx";

// Rows are keyed by their place on the screen, so scrolling gives the same elements to other parcels.
mount(function Parcels() {
  const scroller = useRef(null);
  const list = useVirtualizer({ count: 10000, estimateSize: () => 30, getScrollElement: () => scroller.current });
  const slots = list.getVirtualItems().map((item, slot) => ({ ...item, slot }));
  return (
    <section aria-label="Parcels" ref={scroller} style={{ height: 300, overflow: "auto" }}>
      <div style={{ height: list.getTotalSize(), position: "relative" }}>
        {slots.map(({ slot, index, start }) => (
          <div key={slot} style={{ position: "absolute", top: start }}>
            Parcel {index}{" "}
            <button type="button" onClick={() => did(`sent ${index}`)}>
              Send
            </button>
          </div>
        ))}
      </div>
    </section>
  );
});
