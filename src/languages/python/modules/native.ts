/** The ways in which source and build files name an extension module. */
const DECLARATIONS = [
  /\b(?:PYBIND11_MODULE|NB_MODULE|BOOST_PYTHON_MODULE)\s*\(\s*(\w+)/g,
  /\bPyInit_(\w+)/g,
  /#\[(?:pyo3::)?pymodule\b[^\]]{0,200}\](?:\s*#\[[^\]]{0,200}\]){0,5}\s*(?:pub(?:\(\w+\))? )?(?:fn|mod) (\w+)/g,
  /#\[(?:pyo3::)?pymodule(?:\]\s*#\[pyo3)?\([^\]]{0,100}\bname\s*=\s*"(\w+)"/g,
  /^\s{0,8}(?:module-name|target)\s*=\s*["'](?:\w+\.)*(\w+)["']/gm,
  /Extension\(\s*(?:name\s*=\s*)?["'](?:\w+\.)*(\w+)["']/g,
  /(?:(?:pybind11|nanobind)_add_module|python3?_add_library|\.extension_module)\s*\(\s*["']?(\w+)/gi,
];

/** The compiled Python modules that a file declares, as with maturin, pybind11 or the C API. */
export function nativeModulesIn(text: string): string[] {
  return DECLARATIONS.flatMap((pattern) => Array.from(text.matchAll(pattern), ([, name = '']) => name));
}
