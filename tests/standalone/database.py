"""Puts a stored IndexedDB database back in a tab's browser."""

FILL = """async ({ name, version, lease, journal }) => {
  const request = indexedDB.open(name, version);
  request.onupgradeneeded = () => {
    request.result.createObjectStore("lease").add(lease.holder, "holder");
    const entries = request.result.createObjectStore("journal", { autoIncrement: true });
    for (const entry of journal) entries.add(entry);
  };
  await new Promise((done) => (request.onsuccess = done));
  request.result.close();
}"""
