// One world's IndexedDB database: the journal's entries, and the lease of the tab that may add to them.
import { worthKeeping } from "./keeping.js";

const FORMAT = 1;
// Any before these are old. An event makes two, and each tab that comes to lead reads them all.
const NEWEST_ENTRIES = 2000;
const HOLDER = "holder";

/** @param {IDBRequest} request @returns {Promise<Loose>} */
const resultOf = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

export class Store {
  #database;
  #worthKeeping = worthKeeping();

  /** @param {string} world @param {() => void} onLost Called if the database is cleared or upgraded. */
  static async open(world, onLost) {
    const request = indexedDB.open(`bleedout/${world}`, FORMAT);
    request.onupgradeneeded = () => {
      request.result.createObjectStore("lease");
      request.result.createObjectStore("journal", { autoIncrement: true });
    };
    return new Store(
      Object.assign(await resultOf(request), { onclose: onLost, onversionchange: onLost }),
    );
  }

  /** @param {IDBDatabase} database */
  constructor(database) {
    this.#database = database;
  }

  close() {
    this.#database.close();
  }

  /** @returns {Promise<string | undefined>} */
  holder() {
    return resultOf(this.#database.transaction("lease").objectStore("lease").get(HOLDER));
  }

  /**
   * @param {string | undefined} from @param {string} to
   * @returns {Promise<string[] | null>} The entries, or null if `from` no longer held the lease.
   */
  async passLease(from, to) {
    const entries = await this.#ifHeldBy(from, "strict", async (journal, lease) => {
      lease.put(to, HOLDER);
      const last = await resultOf(journal.openKeyCursor(null, "prev"));
      await this.#dropOld(journal, IDBKeyRange.upperBound((last?.key ?? 0) - NEWEST_ENTRIES));
      return journal.getAll();
    });
    return entries?.result.filter((entry) => typeof entry === "string") ?? null;
  }

  /**
   * @param {string} holder @param {string} entry
   * @param {IDBTransactionDurability} durability With "strict", it is on disk when this settles.
   * @returns {Promise<boolean>} False if `holder` has lost the lease, and nothing was stored.
   */
  async append(holder, entry, durability) {
    const added = await this.#ifHeldBy(holder, durability, (journal) => {
      const adding = journal.add(entry);
      // If this fails, so does the transaction.
      adding.onsuccess = () =>
        this.#dropOld(journal, Number(adding.result) - NEWEST_ENTRIES).catch(() => {});
      return adding;
    });
    return Boolean(added);
  }

  /** @param {IDBObjectStore} journal @param {IDBKeyRange | number} old */
  async #dropOld(journal, old) {
    const reading = [journal.getAllKeys(old), journal.getAll(old)];
    const [keys, entries] = await Promise.all(reading.map(resultOf));
    for (const [index, key] of keys.entries())
      if (!this.#worthKeeping(entries[index])) journal.delete(key);
  }

  /**
   * The lease is checked in the transaction that writes, so no other tab can come between the two.
   * @template T
   * @param {string | undefined} holder @param {IDBTransactionDurability} durability
   * @param {(journal: IDBObjectStore, lease: IDBObjectStore) => T | Promise<T>} write
   * @returns {Promise<T | undefined>}
   */
  async #ifHeldBy(holder, durability, write) {
    const names = ["journal", "lease"];
    const transaction = this.#database.transaction(names, "readwrite", { durability });
    const [journal, lease] = names.map((name) => transaction.objectStore(name));
    const ended = new Promise((end) => (transaction.oncomplete = transaction.onabort = end));
    const written =
      (await resultOf(lease.get(HOLDER))) === holder ? await write(journal, lease) : undefined;
    if ((await ended).type === "abort")
      throw transaction.error ?? new DOMException("", "AbortError");
    return written;
  }
}
