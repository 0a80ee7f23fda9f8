package io.penstock.api.resolve;

import static java.util.Objects.requireNonNullElse;

import io.penstock.api.FilesSpec;
import io.penstock.job.Spelling;
import java.nio.charset.Charset;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Checks {@code source.files} or {@code destination.files} and fills in its defaults. */
final class FilesResolver {
  private static final FilesSpec.Csv NO_CSV =
      new FilesSpec.Csv(null, null, null, null, null, null, null);

  private final String field;
  private final FilesSpec spec;
  private final boolean source;

  private FilesResolver(FilesSpec spec, boolean source) {
    this.field = source ? "spec.source.files." : "spec.destination.files.";
    this.spec = spec;
    this.source = source;
  }

  static ResolvedFiles ofSource(FilesSpec spec, Parameters parameters, String job) {
    boolean onlyNew = Boolean.TRUE.equals(spec.onlyNew());
    Fields.check(onlyNew || spec.stateKey() == null, "spec.source.files.stateKey needs onlyNew");
    return new FilesResolver(spec, true)
        .resolve(parameters, onlyNew ? requireNonNullElse(spec.stateKey(), job) : null);
  }

  static ResolvedFiles ofDestination(FilesSpec spec, Parameters parameters) {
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
                csv.trim())
            == 0,
        "spec.destination.files takes only path, prefix, format, compression, and csv's delimiter,"
            + " quote, header, nullValue and encoding; to write a value in another form, give its"
            + " column an expression");
    return new FilesResolver(spec, false).resolve(parameters, null);
  }

  private ResolvedFiles resolve(Parameters parameters, @Nullable String stateKey) {
    String path =
        FilePaths.inside(
            field + "path",
            parameters.inPath(field + "path", Fields.required(field + "path", spec.path())));
    Fields.check(
        source || !path.matches(".*[*?].*"), field + "path is a folder, and cannot hold * or ?");
    FilesSpec.Format format =
        requireNonNullElse(spec.format(), ResolvedFiles.formatOf(path, FilesSpec.Format.CSV));
    Fields.check(
        spec.csv() == null || format == FilesSpec.Format.CSV || format == FilesSpec.Format.TSV,
        field + "csv does not apply to format " + format);
    String prefix = parameters.inPath(field + "prefix", requireNonNullElse(spec.prefix(), "part"));
    Fields.check(
        !source || spec.prefix() == null,
        field + "prefix is for a destination; end the path with it and a *");
    Fields.check(
        prefix.matches("[\\p{L}\\p{N}][\\p{L}\\p{N}_.=-]{0,99}"),
        field
            + "prefix must begin with a letter or digit, and hold up to 100 of those, _, ., = and"
            + " -");
    Long minAge =
        spec.minAge() == null ? null : Fields.duration(field + "minAge", spec.minAge()).toSeconds();
    return new ResolvedFiles(
        path,
        prefix,
        format,
        source && spec.format() == null && spec.csv() == null,
        compression(format),
        csv(format),
        spelling(),
        stateKey,
        requireNonNullElse(minAge, 0L),
        (minAge != null && minAge == 0) ? true : null);
  }

  private ResolvedFiles.@Nullable Compression compression(FilesSpec.Format format) {
    boolean parquet = format == FilesSpec.Format.Parquet;
    if (spec.compression() == null) {
      ResolvedFiles.Compression usual =
          parquet ? ResolvedFiles.Compression.SNAPPY : ResolvedFiles.Compression.NONE;
      return source ? null : usual;
    }
    Fields.check(
        spec.compression().matches(FilesSpec.COMPRESSION_PATTERN),
        field + "compression must be one of None, Gzip, Bzip2, Zstd, Snappy");
    ResolvedFiles.Compression compression =
        ResolvedFiles.Compression.valueOf(spec.compression().toUpperCase(Locale.ROOT));
    Fields.check(
        compression
            != (parquet ? ResolvedFiles.Compression.BZIP2 : ResolvedFiles.Compression.SNAPPY),
        field
            + "compression "
            + spec.compression()
            + " does not exist for format "
            + format
            + "; take Gzip or Zstd");
    return compression;
  }

  private ResolvedFiles.Csv csv(FilesSpec.Format format) {
    FilesSpec.Csv csv = requireNonNullElse(spec.csv(), NO_CSV);
    // YAML without double quotes leaves \t as two characters.
    String delimiter =
        requireNonNullElse(csv.delimiter(), format == FilesSpec.Format.TSV ? "\t" : ",")
            .replace("\\t", "\t");
    String quote = requireNonNullElse(csv.quote(), "\"");
    String nullValue = requireNonNullElse(csv.nullValue(), "");
    Fields.check(
        delimiter.length() == 1 && delimiter.matches("[^\\r\\n\\x00]"),
        field + "csv.delimiter must be one character, and no line break");
    Fields.check(
        quote.isEmpty()
            || (quote.length() == 1 && quote.matches("[^\\r\\n\\x00]") && !quote.equals(delimiter)),
        field + "csv.quote must be one character, and neither the delimiter nor a line break");
    Fields.check(
        nullValue.chars().noneMatch(each -> (delimiter + quote + "\r\n\0").indexOf(each) >= 0),
        field + "csv.nullValue cannot hold the delimiter, the quote or a line break");
    return new ResolvedFiles.Csv(
        delimiter.charAt(0),
        quote,
        !Boolean.FALSE.equals(csv.header()),
        nullValue,
        encoding(requireNonNullElse(csv.encoding(), "UTF-8")),
        Fields.ranged(field + "csv.skipLines", csv.skipLines(), 0, 0, FilesSpec.Csv.MOST_SKIPPED),
        Boolean.TRUE.equals(csv.trim()));
  }

  private String encoding(String name) {
    try {
      Charset charset = Charset.forName(name.strip());
      Fields.check(
          source || charset.canEncode(), field + "csv.encoding " + name + " can only be read");
      return charset.name();
    } catch (IllegalArgumentException e) {
      throw new InvalidSpecException(
          field
              + "csv.encoding \""
              + name
              + "\" is unknown; write a name such as UTF-8, UTF-16, windows-1252 or GBK");
    }
  }

  private Spelling spelling() {
    String decimal = requireNonNullElse(spec.decimalSeparator(), ".");
    String grouping = spec.groupingSeparator();
    Fields.check(decimal.matches("[.,]"), field + "decimalSeparator must be . or ,");
    Fields.check(
        grouping == null || (grouping.matches("[.,'’_\\h]") && !grouping.equals(decimal)),
        field
            + "groupingSeparator must be a point, comma, apostrophe or space, and differ from"
            + " decimalSeparator");
    return new Spelling(
        pattern("dateFormat", spec.dateFormat(), false),
        pattern("timestampFormat", spec.timestampFormat(), true),
        decimal.charAt(0),
        grouping == null ? null : grouping.charAt(0));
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
        field
            + name
            + " \""
            + pattern
            + "\" cannot read a "
            + (withTime ? "timestamp" : "date")
            + "; write yyyy for the year, MM the month, dd the day, HH the hour (or hh with a), mm"
            + " the minute and ss the second");
    return pattern;
  }
}
