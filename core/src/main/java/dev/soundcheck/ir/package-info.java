/** The intermediate representation: immutable functions in SSA form, as in LLVM. */
// The records that every run compares spell out equals and hashCode, because linking the implicit
// ones takes a fifth of the time of one small fold.
@NullMarked
package dev.soundcheck.ir;

import org.jspecify.annotations.NullMarked;
