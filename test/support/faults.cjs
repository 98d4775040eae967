// Counts file operations from the first that changes something, and breaks one. Preloaded, it takes the fault from FAULT.
const fs = require("node:fs");
const { syncBuiltinESMExports } = require("node:module");

// On its first use, rmSync takes hold of the functions that it needs, which must be the real ones.
fs.rmSync(`${__filename}.absent`, { force: true });
const real = { ...fs };
const NAMES =
  "mkdir open write writeFile fsync close fchmod fchown fstat link symlink copyFile rename unlink rm rmdir readdir lstat stat readFile";

/** A fault is "fail:N", "fail-from:N", "kill:N" or "edit:N:PATH". Gives a function that ends it and lists the operations. */
function inject(fault) {
  const [action, position, path] = fault.split(":");
  const log = [];
  let isNested = false;
  for (const name of NAMES.split(" ")) {
    fs[`${name}Sync`] = (...args) => {
      const isCounted = !isNested && args[0] !== 1 && args[0] !== 2 && (log.length > 0 || name === "mkdir");
      if (!isCounted) return real[`${name}Sync`](...args);
      const at = log.push(`${name} ${args[0]}`);
      isNested = true;
      try {
        if (at === Number(position) && action === "kill") process.kill(process.pid, "SIGKILL");
        if (at === Number(position) && action === "edit") real.appendFileSync(path, "# edited\n");
        if (action === "fail" ? at === Number(position) : action === "fail-from" && at >= Number(position)) {
          if (name === "writeFile") real.writeFileSync(args[0], args[1].slice(0, 3));
          throw Object.assign(new Error("injected"), { code: "EIO", syscall: name });
        }
        return real[`${name}Sync`](...args);
      } finally {
        isNested = false;
      }
    };
  }
  syncBuiltinESMExports();
  return () => {
    for (const name of NAMES.split(" ")) fs[`${name}Sync`] = real[`${name}Sync`];
    syncBuiltinESMExports();
    return log;
  };
}

if (process.env.FAULT) inject(process.env.FAULT);
module.exports = { inject };
