/** What every engine is given and gives back: a deadline, and a satisfiability answer. */
@NullMarked
package dev.soundcheck.verify.internal.engine.query;

import org.jspecify.annotations.NullMarked;
