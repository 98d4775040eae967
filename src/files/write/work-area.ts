// A run changes a directory only through a work area of its own inside it. The area is the run's lock, and
// holds the files on their way in and out. Each change is a rename into or out of the area, so a run whose
// area was taken away can change nothing more. That makes it safe to take over from a run that seems dead.
import { createHash } from "node:crypto";
import { lstatSync, mkdirSync, readdirSync, readFileSync, renameSync, rmdirSync, rmSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { basename, dirname, join } from "node:path";
import { DiagnosticError, error, locatePath } from "../../core/diagnostics/index.ts";

/** The name goes on with the process id, a random number and the host, with a dash between each two. */
const PREFIX = ".terrajson-work-";

/** A run on another host, or in another container, counts as dead after this many milliseconds without a change. */
const ABANDONED_AFTER = 30_000;
const LONGEST_WAIT = 45_000;

const JOURNAL = "journal.json";
const JOURNAL_VERSION = 1;

/** The names of files in one directory, each with the SHA-256 of its content. */
type Digests = readonly (readonly [name: string, digest: string])[];

interface Journal {
  readonly version: number;
  readonly written: Digests;
  readonly toRemove: Digests;
}

export function isWorkArea(name: string): boolean {
  return name.startsWith(PREFIX);
}

let host: string | undefined;

function hostName(): string {
  host ??= hostname().replace(/\W/g, "_").slice(0, 64);
  return host;
}

/** The names of this process's areas that it is done with and could not remove. */
const stranded = new Set<string>();

function isAbandoned(area: string): boolean {
  if (stranded.has(basename(area))) return true;
  const [pid, , itsHost] = basename(area).slice(PREFIX.length).split("-");
  const changed = lstatSync(area, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if (Date.now() - changed > ABANDONED_AFTER) return true;
  try {
    if (itsHost === hostName()) process.kill(Number(pid), 0);
    return false;
  } catch (thrown) {
    return (thrown as NodeJS.ErrnoException).code === "ESRCH";
  }
}

function digestOf(content: string | Uint8Array): string {
  return createHash("sha256").update(content).digest("hex");
}

export class WorkArea {
  readonly directory: string;
  readonly path: string;
  private files = 0;

  constructor(directory: string, mode: number = 0o777) {
    this.directory = directory;
    this.path = join(directory, `${PREFIX}${process.pid}-${Math.random().toString(36).slice(2)}-${hostName()}`);
    mkdirSync(this.path, { mode });
  }

  /** A path in the area that nothing has yet. */
  newPath(): string {
    return join(this.path, String(this.files++));
  }

  /** The areas of other runs. Each run makes its own before it looks, so of two runs at least one sees the other. */
  others(): string[] {
    return readdirSync(this.directory)
      .filter((name) => isWorkArea(name) && name !== basename(this.path))
      .map((name) => join(this.directory, name));
  }

  /** Records that the new files are in place, so that a later run can remove the rest of their sources. */
  record(written: ReadonlyMap<string, string | Uint8Array>, toRemove: ReadonlyMap<string, string>): void {
    const digests = (files: ReadonlyMap<string, string | Uint8Array>): Digests =>
      [...files].map(([path, content]) => [basename(path), digestOf(content)]);
    const journal: Journal = { version: JOURNAL_VERSION, written: digests(written), toRemove: digests(toRemove) };
    writeFileSync(join(this.path, JOURNAL), JSON.stringify(journal));
  }

  /** Takes a dead run's area, and finishes what it recorded if no file has changed since. */
  takeOver(other: string): void {
    const taken = this.newPath();
    try {
      renameSync(other, taken);
    } catch (thrown) {
      if ((thrown as NodeJS.ErrnoException).code === "ENOENT") return;
      throw thrown;
    }
    const journal = readJournal(join(taken, JOURNAL));
    const isUnchanged = ([name, digest]: Digests[number]): boolean => {
      const path = join(this.directory, basename(name));
      return lstatSync(path, { throwIfNoEntry: false })?.isFile() === true && digestOf(readFileSync(path)) === digest;
    };
    if (!journal || journal.written.length === 0 || !journal.written.every(isUnchanged)) return;
    for (const [name] of journal.toRemove.filter(isUnchanged))
      renameSync(join(this.directory, basename(name)), this.newPath());
  }

  /** Removes the area with all in it. */
  release(): void {
    try {
      // Mostly it is empty, and this is much the quicker call.
      if (readdirSync(this.path).length === 0) rmdirSync(this.path);
      else rmSync(this.path, { recursive: true, force: true });
    } catch {
      this.abandon();
    }
  }

  /** Leaves the area for a later run to clear. */
  abandon(): void {
    stranded.add(basename(this.path));
  }
}

/** A journal that is missing or cut short says that no source has gone yet. */
function readJournal(path: string): Journal | undefined {
  try {
    const journal = JSON.parse(readFileSync(path, "utf8")) as Journal;
    return journal.version === JOURNAL_VERSION ? journal : undefined;
  } catch {
    return undefined;
  }
}

/** Waits until this run is the only one that changes these directories, and clears what dead runs left in them. */
export function claim(directories: readonly string[]): WorkArea[] {
  const deadline = Date.now() + LONGEST_WAIT;
  for (let pause = 4; ; pause = Math.min(pause * 2, 200)) {
    const areas: WorkArea[] = [];
    try {
      for (const directory of directories) areas.push(new WorkArea(directory));
      const others = areas.flatMap((area) => area.others().map((other) => ({ area, other })));
      const busy = others.find(({ other }) => !isAbandoned(other));
      if (!busy) {
        for (const { area, other } of others) area.takeOver(other);
        return areas;
      }
      if (Date.now() > deadline) {
        const detail = `Nothing was changed. Try again, or remove ${basename(busy.other)} if no run is under way.`;
        const at = locatePath(dirname(busy.other));
        throw new DiagnosticError(error("convert/write-failed", "Another run is changing this directory", detail, at));
      }
    } catch (thrown) {
      for (const area of areas) area.release();
      throw thrown;
    }
    // Two runs that saw each other both step back, each for another length of time.
    for (const area of areas) area.release();
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1 + Math.random() * pause);
  }
}

/** Waits for any run that is changing a directory, and clears what dead ones left. Call it before reading files in order to change them. */
export function settle(directory: string): void {
  if (readdirSync(directory).some(isWorkArea)) for (const area of claim([directory])) area.release();
}
