import { fchmodSync, fchownSync, fstatSync, statSync } from "node:fs";

export interface Permissions {
  readonly mode: number;
  readonly uid: number;
  readonly gid: number;
}

/** The owner of the first of these files, and only what all of them allow. A file of secrets must not become readable. */
export function commonPermissions(paths: readonly string[]): Permissions | undefined {
  const all = paths.map((path) => statSync(path));
  const [first] = all;
  const mode = all.reduce((common, stats) => common & stats.mode, first?.isDirectory() ? 0o7777 : 0o777);
  return first && { mode, uid: first.uid, gid: first.gid };
}

/** Gives false where the user may not do it, or the file system has no such thing. */
function tryTo(change: () => void): boolean {
  try {
    change();
    return true;
  } catch (thrown) {
    if (["EPERM", "EINVAL", "ENOTSUP", "ENOSYS"].includes((thrown as NodeJS.ErrnoException).code ?? "")) return false;
    throw thrown;
  }
}

/** Only root can give a file away. If even the group cannot be kept, the new group gets no more than everyone had. */
export function applyPermissions(descriptor: number, { mode, uid, gid }: Permissions): void {
  const now = fstatSync(descriptor);
  const hasOwner = (now.uid === uid && now.gid === gid) || tryTo(() => fchownSync(descriptor, uid, gid));
  const hasGroup = hasOwner || now.gid === gid || tryTo(() => fchownSync(descriptor, -1, gid));
  const wanted = hasGroup ? mode : mode & (~0o2070 | ((mode & 0o7) << 3));
  if ((now.mode & 0o7777) !== wanted) tryTo(() => fchmodSync(descriptor, wanted));
}
