import type { FrameCodec } from "../ir/wire-binding.js";
import { JsonRpcCodec } from "./json-rpc.js";

/** The wire format of traffic that has no definition. */
export const defaultBinding: FrameCodec = new JsonRpcCodec(false);
