export {};

declare global {
  interface Change {
    /** The uuid of the item that dealt the blow. It is never sent to the engine. */
    weapon?: string;
  }
}
