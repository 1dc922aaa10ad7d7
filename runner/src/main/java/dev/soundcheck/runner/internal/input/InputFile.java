package dev.soundcheck.runner.internal.input;

import dev.soundcheck.runner.internal.result.IoErrors;
import dev.soundcheck.runner.internal.result.Item;
import dev.soundcheck.runner.internal.result.Origin;
import dev.soundcheck.runner.internal.result.UsageException;
import dev.soundcheck.runner.internal.schedule.Task;
import dev.soundcheck.text.InputException;
import dev.soundcheck.text.SourceText;
import dev.soundcheck.text.internal.Bitcode;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.io.UncheckedIOException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A file to read, or standard input.
 *
 * @param name as it was given or found; {@code -} is standard input
 * @param named whether the user named it, rather than a folder that holds it
 */
public record InputFile(String name, boolean named) {
  /** Why a module without a function has nothing to check. */
  public static final String NO_FUNCTION =
      "no function is defined; a definition starts with 'define'";

  /**
   * Lists {@code paths} in order, each folder replaced by its files that end in one of {@code
   * suffixes}, sorted. Hidden folders, such as a store, are not entered unless they are named. What
   * is missing or cannot be read is listed too, so that reading it reports the error in its place.
   */
  public static List<InputFile> find(List<String> paths, String... suffixes) {
    List<InputFile> files = new ArrayList<>();
    for (String path : paths) {
      InputFile file = new InputFile(path, true);
      if (!file.isStandardInput() && Files.isDirectory(file.path())) {
        for (String found : search(file.path(), suffixes)) {
          files.add(new InputFile(found, false));
        }
      } else {
        files.add(file);
      }
    }
    return files;
  }

  /** Returns whether writing to {@code path} would overwrite one of {@code files}. */
  public static boolean isAmong(Path path, List<InputFile> files) throws IOException {
    for (InputFile file : files) {
      if (!file.isStandardInput()
          && Files.exists(path)
          && Files.exists(file.path())
          && Files.isSameFile(path, file.path())) {
        return true;
      }
    }
    return false;
  }

  /** Returns whether this is standard input. */
  public boolean isStandardInput() {
    return name.equals("-");
  }

  /** Returns the path of a file that is not standard input. */
  public Path path() {
    try {
      return Path.of(name);
    } catch (InvalidPathException e) {
      throw new UsageException(name + " is not a valid path here: " + e.getReason());
    }
  }

  /**
   * Reads the text, from {@code standardInput} if this is {@code -}.
   *
   * @throws InputException if it cannot be read, or is not text
   */
  public SourceText read(InputStream standardInput) {
    return read(standardInput, null);
  }

  /** As the other {@code read}, but {@code disassembler} turns bitcode into text. */
  public SourceText read(
      InputStream standardInput, @Nullable Function<byte[], String> disassembler) {
    try {
      if (isStandardInput()) {
        return decode(standardInput, disassembler);
      }

      try (InputStream in = Files.newInputStream(path())) {
        return decode(in, disassembler);
      }
    } catch (IOException e) {
      // Java cannot name a file again once it has replaced a byte of its name.
      boolean misnamed = e instanceof NoSuchFileException && name.contains("\ufffd");
      throw new InputException(
          name, misnamed ? "this file's name is not UTF-8; rename it" : IoErrors.cause(e));
    }
  }

  private SourceText decode(InputStream in, @Nullable Function<byte[], String> disassembler)
      throws IOException {
    PushbackInputStream peeking = new PushbackInputStream(in, Bitcode.MAGIC_BYTES);
    byte[] magic = peeking.readNBytes(Bitcode.MAGIC_BYTES);
    peeking.unread(magic);
    return disassembler != null && Bitcode.startsIn(magic)
        ? SourceText.of(disassembler.apply(peeking.readAllBytes()), name)
        : SourceText.read(peeking, name);
  }

  /** Returns the origin of a result about the whole file. */
  public Origin origin() {
    return Origin.ofFile(name);
  }

  /**
   * Answers for a file that gave no task. That is an error if the user named the file, and worth a
   * remark if it was found. Under a filter it is neither, as the names may be in another file.
   */
  public List<Task> nothingToCheck(String why, NameFilter names, Consumer<String> remarks) {
    if (!names.isEmpty()) {
      return List.of();
    }
    if (named) {
      return List.of(Task.done(Item.error(origin(), "nothing to check: " + why)));
    }
    remarks.accept(name + ": note: nothing to check: " + why);
    return List.of();
  }

  private static Set<String> search(Path folder, String... suffixes) {
    Set<String> found = new TreeSet<>();
    SimpleFileVisitor<Path> visitor =
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult preVisitDirectory(Path inner, BasicFileAttributes attributes) {
            return !inner.equals(folder) && String.valueOf(inner.getFileName()).startsWith(".")
                ? FileVisitResult.SKIP_SUBTREE
                : FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
            for (String suffix : suffixes) {
              // A pipe or a device that happens to have the suffix could block the run for ever.
              if (file.toString().endsWith(suffix) && !attributes.isOther()) {
                found.add(file.toString());
              }
            }
            return FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFileFailed(Path file, IOException e) {
            if (!(e instanceof FileSystemLoopException)) {
              found.add(file.toString());
            }
            return FileVisitResult.CONTINUE;
          }
        };
    try {
      Files.walkFileTree(folder, Set.of(FileVisitOption.FOLLOW_LINKS), Integer.MAX_VALUE, visitor);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return found;
  }
}
