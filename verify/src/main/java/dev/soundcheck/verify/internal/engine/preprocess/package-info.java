/** Simplifies or abstracts a formula before an engine sees it. */
@NullMarked
package dev.soundcheck.verify.internal.engine.preprocess;

import org.jspecify.annotations.NullMarked;
