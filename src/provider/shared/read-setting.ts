import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { ProviderError } from "../sdk/index.ts";

/** The text of a file that a setting names. The error names the setting, since a key is sometimes given in its path's place. */
export function readSetting(path: string, setting: string): string {
  try {
    return new TextDecoder().decode(readFileSync(path.replace(/^~(?=\/)/, () => homedir())));
  } catch (thrown) {
    throw new ProviderError(
      `Cannot read the file of ${setting}`,
      `The system reports ${(thrown as NodeJS.ErrnoException).code}.`,
    );
  }
}
