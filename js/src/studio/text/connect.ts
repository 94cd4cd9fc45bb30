import { catalogue } from "../kit";

export const text = catalogue("chat", {
  connectTitle: "Connect a model",
  connectHint: "The agent needs one. Everything else works without.",
  provider: "Provider",
  address: "Address",
  addressDefault: "The provider's own",
  key: "Key",
  keyOptional: "Optional",
  keyFound: "Using {variable} from the environment",
  keyInEnvironment: "{name} (key found)",
  model: "Model",
  test: "Test",
  testPassed: "The model answered.",
  connect: "Connect",
  keyNotKept: "There is no system keyring here, so the key is kept until this kernel stops.",
  cancel: "Cancel",
  changeModel: "Change the model",
});
