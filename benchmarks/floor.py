"""The least that any daemon could do: commit the request durably, and echo it."""

import asyncio
import sqlite3
import sys
from pathlib import Path

from websockets.asyncio.server import ServerConnection, serve


async def main(folder: Path) -> None:
    db = sqlite3.connect(folder / "floor.sqlite3", isolation_level=None)
    db.execute("PRAGMA journal_mode = WAL")
    db.execute("PRAGMA synchronous = FULL")
    db.execute("CREATE TABLE events (payload TEXT)")

    async def echo(connection: ServerConnection) -> None:
        async for frame in connection:
            if str(frame[:20]).startswith('{"type":"done"'):
                continue
            db.execute("INSERT INTO events VALUES (?)", (frame,))
            await connection.send(frame)

    async with serve(echo, "127.0.0.1", 0, compression=None) as server:
        port = next(iter(server.sockets)).getsockname()[1]
        print(f"Listening on ws://127.0.0.1:{port}", flush=True)
        await server.serve_forever()


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1])))
