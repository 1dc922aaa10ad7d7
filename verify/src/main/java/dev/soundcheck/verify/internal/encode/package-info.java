/**
 * Lowers IR to terms. This states the semantics a second time, sharing no arithmetic with the
 * interpreter.
 */
@NullMarked
package dev.soundcheck.verify.internal.encode;

import org.jspecify.annotations.NullMarked;
