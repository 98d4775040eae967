// The provider `terrajson.local/terrajson/k8s`.
import { Provider } from "../sdk/index.ts";
import { customResource } from "./custom-resource.ts";
import { configure, SETTINGS } from "./settings.ts";

new Provider({ description: "Manages Kubernetes custom resources.", schema: SETTINGS, configure })
  .resource("k8s_custom_resource", customResource)
  .serve();
