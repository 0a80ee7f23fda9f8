package io.penstock.api.resolve;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.penstock.api.FilesSpec;
import io.penstock.job.Compression;
import io.penstock.job.FileFormat;
import io.penstock.job.Input;
import io.penstock.job.Location;
import io.penstock.job.Mode;
import io.penstock.job.Output;
import io.penstock.job.Selected;
import io.penstock.job.Spelling;
import java.nio.charset.Charset;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Checks {@code source.files} or {@code destination.files} and fills in its defaults. */
record FilesResolver(FilesSpec spec, boolean source) {
  private static final FilesSpec.Csv NO_CSV =
      new FilesSpec.Csv(null, null, null, null, null, null, null, null, null);

  private static final Map<FileFormat, FilesSpec.Format> BY_ENDING =
      Map.of(
          FileFormat.Csv.plain('\t'),
          FilesSpec.Format.TSV,
          new FileFormat.JsonLines(),
          FilesSpec.Format.JSONLines,
          new FileFormat.Parquet(),
          FilesSpec.Format.Parquet);

  static Input.Files ofSource(
      FilesSpec spec,
      Location.Storage location,
      Parameters parameters,
      List<Selected> columns,
      String job) {
    boolean onlyNew = Boolean.TRUE.equals(spec.onlyNew());
    Fields.check(onlyNew || spec.stateKey() == null, "spec.source.files.stateKey needs onlyNew");
    Fields.check(
        spec.prefix() == null,
        "spec.source.files.prefix is for a destination; end the path with it and a *");
    Fields.check(
        Fields.countSet(spec.fileName(), spec.partitionBy(), spec.maxFileMB()) == 0,
        "fileName, partitionBy and maxFileMB are for spec.destination.files; a source's path names"
            + " its file");
    FilesResolver files = new FilesResolver(spec, true);
    String path = files.path(parameters);
    FileFormat format = files.format(path);
    return new Input.Files(
        location,
        path,
        format,
        spec.format() == null,
        files.compression(format),
        columns,
        onlyNew ? requireNonNullElse(spec.stateKey(), job) : null,
        spec.minAge() == null ? null : Fields.duration(files.field() + "minAge", spec.minAge()));
  }

  static Output.Files ofDestination(
      FilesSpec spec,
      Location.Storage location,
      Parameters parameters,
      Mode mode,
      List<String> columnOrder,
      Set<Output.Option> options) {
    FilesSpec.Csv csv = requireNonNullElse(spec.csv(), NO_CSV);
    Fields.check(
        Fields.countSet(
                spec.dateFormat(),
                spec.timestampFormat(),
                spec.decimalSeparator(),
                spec.groupingSeparator(),
                spec.onlyNew(),
                spec.minAge(),
                spec.stateKey(),
                csv.skipLines(),
                csv.trim(),
                csv.escape(),
                csv.emptyRows())
            == 0,
        "spec.destination.files takes only path, prefix, fileName, partitionBy, maxFileMB, format,"
            + " compression, and csv's delimiter, quote, header, nullValue and encoding; to write a"
            + " value in another form, give its column an expression");
    FilesResolver files = new FilesResolver(spec, false);
    String path = files.path(parameters);
    Fields.check(
        !path.matches(".*[*?].*"), files.field() + "path is a folder, and cannot hold * or ?");
    Output.Layout layout = files.layout(parameters);
    String name = requireNonNullElse(layout.fileName(), "");
    FileFormat format = files.format(name.isEmpty() ? path : name);
    return new Output.Files(
        location,
        path,
        layout,
        format,
        requireNonNullElse(
            files.compression(format),
            format instanceof FileFormat.Parquet ? Compression.SNAPPY : Compression.ofName(name)),
        mode,
        columnOrder,
        options);
  }

  private Output.Layout layout(Parameters parameters) {
    String prefix =
        parameters.inPath(field() + "prefix", requireNonNullElse(spec.prefix(), "part"));
    Fields.check(
        prefix.matches("[\\p{L}\\p{N}][\\p{L}\\p{N}_.=-]{0,99}"),
        field()
            + "prefix must begin with a letter or digit, and hold up to 100 of those, _, ., = and"
            + " -");
    List<String> partitionBy =
        Fields.list(field() + "partitionBy", spec.partitionBy(), FilesSpec.MOST_PARTITION_COLUMNS);
    Fields.check(
        Set.copyOf(partitionBy).size() == partitionBy.size(),
        field() + "partitionBy names a column twice");
    if (spec.fileName() == null) {
      return new Output.Layout(
          prefix,
          null,
          partitionBy,
          (long)
                  Fields.ranged(
                      field() + "maxFileMB",
                      spec.maxFileMB(),
                      FilesSpec.DEFAULT_FILE_MB,
                      1,
                      FilesSpec.LARGEST_FILE_MB)
              << 20);
    }
    String name = parameters.inPath(field() + "fileName", spec.fileName());
    Fields.check(
        name.matches("[^_./\\\\*?\\p{Cntrl}][^/\\\\*?\\p{Cntrl}]*")
            && name.getBytes(UTF_8).length <= 255,
        field()
            + "fileName must be one name of up to 255 bytes, with no wildcard, that begins with"
            + " neither _ nor a point; folders go into path");
    Fields.check(
        partitionBy.isEmpty() && Fields.countSet(spec.prefix(), spec.maxFileMB()) == 0,
        field()
            + "fileName makes exactly one file, so it cannot go with prefix, partitionBy or"
            + " maxFileMB");
    return new Output.Layout(prefix, name, List.of(), Long.MAX_VALUE);
  }

  static FilesSpec.Format formatName(FilesSpec spec, String path) {
    return requireNonNullElse(
        spec.format(), FileFormat.ofName(path).map(BY_ENDING::get).orElse(FilesSpec.Format.CSV));
  }

  private String path(Parameters parameters) {
    return FilePaths.inside(
        field() + "path",
        parameters.inPath(field() + "path", Fields.required(field() + "path", spec.path())));
  }

  private FileFormat format(String path) {
    FilesSpec.Format name = formatName(spec, path);
    FileFormat format =
        switch (name) {
          case CSV -> csv(",");
          case TSV -> csv("\t");
          case JSONLines -> new FileFormat.JsonLines();
          case Parquet -> new FileFormat.Parquet();
        };
    Fields.check(
        spec.csv() == null || format instanceof FileFormat.Csv,
        field() + "csv does not apply to format " + name);
    return format;
  }

  private @Nullable Compression compression(FileFormat format) {
    if (spec.compression() == null) {
      return null;
    }
    boolean parquet = format instanceof FileFormat.Parquet;
    Fields.check(
        spec.compression().matches(FilesSpec.COMPRESSION_PATTERN),
        field() + "compression must be one of None, Gzip, Bzip2, Zstd, Snappy");
    Compression compression = Compression.valueOf(spec.compression().toUpperCase(Locale.ROOT));
    Fields.check(
        compression != (parquet ? Compression.BZIP2 : Compression.SNAPPY),
        field()
            + "compression "
            + spec.compression()
            + " does not exist for "
            + (parquet ? "Parquet" : "text files")
            + "; take Gzip or Zstd");
    return compression;
  }

  private FileFormat.Csv csv(String usualDelimiter) {
    FilesSpec.Csv csv = requireNonNullElse(spec.csv(), NO_CSV);
    // YAML without double quotes leaves \t as two characters.
    String delimiter = requireNonNullElse(csv.delimiter(), usualDelimiter).replace("\\t", "\t");
    String quote = requireNonNullElse(csv.quote(), "\"");
    String nullValue = requireNonNullElse(csv.nullValue(), "");
    String escape = requireNonNullElse(csv.escape(), "");
    int longest = source ? FilesSpec.Csv.LONGEST_DELIMITER : 1;
    Fields.check(
        delimiter.matches("[^\\r\\n\\x00]+") && delimiter.length() <= longest,
        field()
            + "csv.delimiter must be "
            + (source ? "up to " + longest + " characters" : "one character")
            + ", and no line break");
    Fields.check(
        escape.isEmpty() || (escape.matches("\\p{Punct}") && !(delimiter + quote).contains(escape)),
        field()
            + "csv.escape must be one sign, such as a backslash, and neither the delimiter nor the"
            + " quote; a doubled quote needs no setting");
    Fields.check(
        quote.isEmpty()
            || (quote.length() == 1
                && quote.matches("[^\\r\\n\\x00]")
                && !delimiter.contains(quote)),
        field() + "csv.quote must be one character, and neither the delimiter nor a line break");
    Fields.check(
        nullValue.chars().noneMatch(each -> (delimiter + quote + "\r\n\0").indexOf(each) >= 0),
        field() + "csv.nullValue cannot hold the delimiter, the quote or a line break");

    return new FileFormat.Csv(
        delimiter,
        quote,
        escape,
        !Boolean.FALSE.equals(csv.header()),
        nullValue,
        encoding(requireNonNullElse(csv.encoding(), "UTF-8")),
        Fields.ranged(field() + "csv.skipLines", csv.skipLines(), 0, 0, FilesSpec.Csv.MOST_SKIPPED),
        Boolean.TRUE.equals(csv.trim()),
        csv.emptyRows() == FilesSpec.EmptyRows.Keep,
        Wire.fieldsOf(csv));
  }

  private Charset encoding(String name) {
    try {
      Charset charset = Charset.forName(name.strip());
      Fields.check(
          source || charset.canEncode(), field() + "csv.encoding " + name + " can only be read");
      return charset;
    } catch (IllegalArgumentException e) {
      throw new InvalidSpecException(
          field()
              + "csv.encoding \""
              + name
              + "\" is unknown; write a name such as UTF-8, UTF-16, windows-1252 or GBK");
    }
  }

  static Spelling spelling(FilesSpec spec) {
    return new FilesResolver(spec, true).spelling();
  }

  private Spelling spelling() {
    String decimal = requireNonNullElse(spec.decimalSeparator(), ".");
    String grouping = spec.groupingSeparator();
    Fields.check(decimal.matches("[.,]"), field() + "decimalSeparator must be . or ,");
    Fields.check(
        grouping == null || (grouping.matches("[.,'’_\\h]") && !grouping.equals(decimal)),
        field()
            + "groupingSeparator must be a point, comma, apostrophe or space, and differ from"
            + " decimalSeparator");
    return new Spelling(
        pattern("dateFormat", spec.dateFormat(), false),
        pattern("timestampFormat", spec.timestampFormat(), true),
        decimal.charAt(0),
        grouping == null ? null : grouping.charAt(0),
        spec.decimalSeparator() != null || grouping != null);
  }

  /**
   * A pattern must read back what it writes, which the usual slips (mm for MM, YYYY, DD, hh alone)
   * do not.
   */
  private @Nullable String pattern(String name, @Nullable String pattern, boolean withTime) {
    if (pattern == null) {
      return null;
    }
    ZonedDateTime sample = ZonedDateTime.of(2031, 11, 23, 17, 42, 0, 0, ZoneOffset.UTC);
    boolean readsBack;
    try {
      DateTimeFormatter formatter = DateTimeFormatter.ofPattern(pattern, Locale.ENGLISH);
      TemporalAccessor read = formatter.parse(formatter.format(sample));
      readsBack =
          LocalDate.from(read).equals(sample.toLocalDate())
              && (!withTime || LocalTime.from(read).getHour() == sample.getHour())
              && !pattern.matches(".*M.*D.*|.*D.*M.*|.*[Hh]\\W?MM.*");
    } catch (IllegalArgumentException | DateTimeException e) {
      readsBack = false;
    }
    Fields.check(
        readsBack,
        field()
            + name
            + " \""
            + pattern
            + "\" cannot read a "
            + (withTime ? "timestamp" : "date")
            + "; write yyyy for the year, MM the month, dd the day, HH the hour (or hh with a), mm"
            + " the minute and ss the second");
    return pattern;
  }

  private String field() {
    return source ? "spec.source.files." : "spec.destination.files.";
  }
}
