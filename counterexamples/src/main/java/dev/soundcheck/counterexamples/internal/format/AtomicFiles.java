package dev.soundcheck.counterexamples.internal.format;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.util.Objects;
import java.util.UUID;

/**
 * Replaces files atomically: the text goes to a hidden file, which is flushed and then renamed. A
 * reader sees the whole text or none, and a kill or a full disk leaves the old file as it was.
 */
public final class AtomicFiles {
  private static final int MOST_LINKS = 40;

  private AtomicFiles() {}

  /**
   * Makes or replaces a file whose name soundcheck chose, and makes its folder. A symbolic link of
   * that name is replaced and not followed, since a store may come from someone else.
   */
  public static void write(Path file, String text) throws IOException {
    Path hidden = file.toAbsolutePath().resolveSibling("." + UUID.randomUUID() + ".tmp");
    Path folder = Objects.requireNonNull(hidden.getParent());
    if (!Files.isDirectory(folder)) {
      Files.createDirectories(folder);
    }
    try {
      try (FileChannel channel =
          FileChannel.open(hidden, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
        copyAccess(file, hidden);
        ByteBuffer bytes = StandardCharsets.UTF_8.encode(text);
        while (bytes.hasRemaining()) {
          channel.write(bytes);
        }
        channel.force(false);
      }
      Files.move(hidden, file, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw naming(file, e);
    } finally {
      Files.deleteIfExists(hidden);
    }
  }

  /**
   * Makes or replaces a file that the user named. A symbolic link stays, and its target is
   * replaced. What a rename cannot replace is written in place: a device, a pipe, an open
   * descriptor such as {@code /dev/stdout}, or a file in a read-only folder.
   */
  public static void writeOutput(Path file, String text) throws IOException {
    Path target = file;
    for (int links = 0; !isDescriptor(target) && Files.isSymbolicLink(target); links++) {
      if (links == MOST_LINKS) {
        throw new FileSystemException(file.toString(), null, "too many levels of symbolic links");
      }
      target = target.resolveSibling(Files.readSymbolicLink(target));
    }
    if (isDescriptor(target)) {
      append(target, text);
    } else if (!Files.exists(target) || isReplaceable(target)) {
      write(target, text);
    } else {
      Files.writeString(target, text);
    }
  }

  /** A rename would also replace a read-only file, which must be refused as any write is. */
  private static boolean isReplaceable(Path file) {
    return Files.isRegularFile(file)
        && Files.isWritable(file)
        && Files.isWritable(file.toAbsolutePath().getParent());
  }

  private static boolean isDescriptor(Path file) throws IOException {
    Path descriptors = Path.of("/dev/fd");
    Path folder = file.toAbsolutePath().getParent();
    return folder != null
        && Files.isDirectory(folder)
        && Files.isDirectory(descriptors)
        && Files.isSameFile(folder, descriptors);
  }

  /** A standard stream is not opened again, as the new descriptor would have its own position. */
  private static void append(Path descriptor, String text) throws IOException {
    if (descriptor.endsWith("1") || descriptor.endsWith("2")) {
      new FileOutputStream(descriptor.endsWith("1") ? FileDescriptor.out : FileDescriptor.err)
          .write(text.getBytes(StandardCharsets.UTF_8));
    } else {
      Files.writeString(descriptor, text, StandardOpenOption.APPEND);
    }
  }

  /** Gives {@code draft} the permissions of {@code old}, and its group and owner where allowed. */
  private static void copyAccess(Path old, Path draft) throws IOException {
    PosixFileAttributeView view = Files.getFileAttributeView(draft, PosixFileAttributeView.class);
    if (view == null || !Files.isRegularFile(old, LinkOption.NOFOLLOW_LINKS)) {
      return;
    }
    PosixFileAttributes attributes = Files.readAttributes(old, PosixFileAttributes.class);
    try {
      view.setPermissions(attributes.permissions());
      view.setGroup(attributes.group());
      view.setOwner(attributes.owner());
    } catch (FileSystemException ignored) {
      // Only root may give a file away, and some file systems have no permissions to set.
    }
  }

  /** Returns {@code failure} as one of {@code file}, since the user never sees the hidden file. */
  private static IOException naming(Path file, IOException failure) {
    String reason = failure instanceof FileSystemException e ? e.getReason() : failure.getMessage();
    IOException named =
        failure instanceof AccessDeniedException
            ? new AccessDeniedException(file.toString())
            : new FileSystemException(file.toString(), null, reason);
    named.initCause(failure);
    return named;
  }
}
