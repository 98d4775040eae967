export { buildProvider, type Installed, installProvider, requirement, SHIPPED_PROVIDERS } from "./provider-mirror.ts";
