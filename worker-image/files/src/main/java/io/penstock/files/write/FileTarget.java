package io.penstock.files.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.penstock.engine.run.WorkerContext;
import io.penstock.files.format.Format;
import io.penstock.files.store.Store;
import io.penstock.job.Mode;
import io.penstock.job.Output;
import java.util.HexFormat;
import java.util.regex.Pattern;

/** Where and how files are written. */
public record FileTarget(WorkerContext context, Output.Files files, Format format) {
  static final String SUCCESS_MARKER = "_SUCCESS";
  static final String LEDGER = "_penstock";

  /** A table's name is escaped, so that it is one name which readers do not pass over. */
  String folderOf(String table) {
    return folderForEachTable()
        ? Store.join(
            folder(),
            Pattern.compile("^[_.]|[^\\p{L}\\p{N}_. -]")
                .matcher(table)
                .replaceAll(
                    odd ->
                        HexFormat.of()
                            .withUpperCase()
                            .withPrefix("%")
                            .formatHex(odd.group().getBytes(UTF_8))))
        : folder();
  }

  String ledgerFolder() {
    return Store.join(folder(), LEDGER);
  }

  String stateFolder() {
    return Store.join(ledgerFolder(), "_state." + context.stateId());
  }

  String folder() {
    return files.path();
  }

  String prefix() {
    return files.prefix();
  }

  boolean overwrite() {
    return files.mode() == Mode.Overwrite;
  }

  boolean folderForEachTable() {
    return context.job().copiesManyTables();
  }
}
