/** The only package that calls Z3. It takes SMT-LIB text and gives back numbers. */
@NullMarked
package dev.soundcheck.verify.internal.engine.z3;

import org.jspecify.annotations.NullMarked;
