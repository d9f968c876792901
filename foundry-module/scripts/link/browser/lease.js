// Which of this browser's tabs leads a world. The store decides; the tabs talk only to find out when
// the lease is there to be taken, so a message that is lost or late does no harm.
const PATIENCE_MS = 3000;
const TAB = foundry.utils.randomID();

export class Lease {
  #store;
  #channel;
  #listeners;
  #held = false;
  #closed = false;
  /** Hears the tab that is being watched. @type {(news: string, tab: string) => void} */
  #hear = () => {};

  /**
   * @param {string} world @param {import("./store.js").Store} store
   * @param {{ asked: () => void, lost: () => void }} listeners When `asked`, a leader that is well must `answer`.
   */
  constructor(world, store, listeners) {
    this.#store = store;
    this.#listeners = listeners;
    this.#channel = new BroadcastChannel(`bleedout/${world}`);
    this.#channel.onmessage = ({ data: [news, tab] }) => {
      if (!this.#held) this.#hear(news, tab);
      else if (news === "asking") listeners.asked();
      else if (news === "leading") this.check();
    };
  }

  /** @param {Promise<void>} ready @returns {Promise<string[] | null>} The journal's entries, or null if closed first. */
  async take(ready) {
    while (!this.#closed) {
      const holder = await this.#store.holder();
      if (holder && holder !== TAB && (await this.#answers(holder, ready))) continue;
      await ready;
      const entries = !this.#closed && (await this.#store.passLease(holder, TAB));
      if (!entries || this.#closed) continue;
      this.#held = true;
      this.answer();
      return entries;
    }
    return null;
  }

  answer() {
    this.#tell("leading");
  }

  /** @param {string} entry @param {IDBTransactionDurability} durability */
  async append(entry, durability) {
    if (!(await this.#store.append(TAB, entry, durability))) this.#listeners.lost();
  }

  async check() {
    if (this.#held && (await this.#store.holder().catch(() => null)) !== TAB)
      this.#listeners.lost();
  }

  close() {
    if (this.#held) this.#tell("leaving");
    this.#closed = true;
    this.#channel.close();
  }

  /** A late answer counts, until this tab is ready. @param {string} holder @param {Promise<void>} ready @returns {Promise<boolean>} */
  #answers(holder, ready) {
    return new Promise((resolve) => {
      let answered = false;
      setTimeout(() => ready.then(() => resolve(answered)), PATIENCE_MS);
      this.#hear = (news, tab) => {
        answered ||= tab === holder && news === "leading";
        if (tab === holder && news === "leaving") resolve(false);
      };
      this.#tell("asking");
    });
  }

  /** @param {"asking" | "leading" | "leaving"} news */
  #tell(news) {
    if (!this.#closed) this.#channel.postMessage([news, TAB]);
  }
}
