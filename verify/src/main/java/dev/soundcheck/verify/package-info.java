/** Claims about IR, and the verifier that proves or refutes them. */
@NullMarked
package dev.soundcheck.verify;

import org.jspecify.annotations.NullMarked;
