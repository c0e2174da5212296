/** The event by which the page runtime asks whether an element has pointer listeners. */
export const LISTENER_PROBE = "tabwire:listens";
