package dev.soundcheck.runner.internal.check;

import java.nio.file.Path;
import java.util.Optional;

/**
 * What becomes of a refutation.
 *
 * @param shrink whether it is made small
 * @param store the folder to which it is written, if any
 */
public record StorePolicy(boolean shrink, Optional<Path> store) {}
