/** Stands in for the loader that Z3's Java binding calls. */
@NullMarked
package tools.aqua.turnkey.support;

import org.jspecify.annotations.NullMarked;
