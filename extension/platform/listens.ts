/** The event by which the platform tells the page runtime that an element has pointer listeners. */
export const LISTENS = "tabwire:listens";
