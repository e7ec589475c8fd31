import init from "../../../templates/python/runtime/__init__.py?raw";
import decoding from "../../../templates/python/runtime/decoding.py?raw";
import model from "../../../templates/python/runtime/model.py?raw";
import nesting from "../../../templates/python/runtime/nesting.py?raw";
import routes from "../../../templates/python/runtime/routes.py?raw";
import unions from "../../../templates/python/runtime/unions.py?raw";
import values from "../../../templates/python/runtime/values.py?raw";

/** The modules of the subpackage `runtime`, by name. They are the same for every protocol. */
export const runtimeModules = { __init__: init, decoding, model, nesting, routes, unions, values };
