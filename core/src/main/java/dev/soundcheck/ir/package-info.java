/** The intermediate representation: immutable functions in SSA form, as in LLVM. */
@NullMarked
package dev.soundcheck.ir;

import org.jspecify.annotations.NullMarked;
