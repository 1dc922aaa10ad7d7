/** Engines that evaluate a formula on concrete inputs: a sample of them, or all. */
@NullMarked
package dev.soundcheck.verify.internal.engine.eval;

import org.jspecify.annotations.NullMarked;
