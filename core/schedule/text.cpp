#include "core/schedule/text.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <string_view>

#include "core/schedule/schedule.h"
#include "core/support/text.h"

namespace strop {
namespace {

constexpr int64_t kFormatVersion = 1;

// The grammar of each step, written once: `io` either prints the fields or reads them.
void spell(auto& io, Split& s) {
  io("split")(s.loop)("by")(s.factor)("into")(s.outer)(s.inner);
  io.optional("parts", s.parts).optional("unit", s.unit);
}
void spell(auto& io, Fuse& s) { io("fuse")(s.outer)(s.inner)("into")(s.fused); }
void spell(auto& io, Reorder& s) { io("reorder")(s.loops); }
void spell(auto& io, Vectorize& s) { io("vectorize")(s.loop); }
void spell(auto& io, Unroll& s) { io("unroll")(s.loop).optional("by", s.factor); }
void spell(auto& io, Parallel& s) { io("parallel")(s.loop); }
void spell(auto& io, Inline& /*s*/) { io("inline"); }
void spell(auto& io, ComputeAt& s) { io("compute_at")(s.consumer)(s.loop); }
void spell(auto& io, AccumulateAt& s) { io("accumulate_at")(s.loop); }
void spell(auto& io, Pack& s) { io("pack")(s.tensor)("at")(s.loop); }
void spell(auto& io, Layout& s) { io("layout")(s.tensor); }
void spell(auto& io, Rfactor& s) { io("rfactor")(s.axis)("by")(s.factor)("into")(s.partial); }
void spell(auto& io, PrefetchAt& s) {
  io("prefetch")(s.tensor)("at")(s.loop)("ahead")(s.ahead)("by")(s.distance);
}
void spell(auto& io, BindTo& s) { io("bind")(s.loop)("to")(s.index); }
void spell(auto& io, Share& s) {
  io("share")(s.tensor)("at")(s.loop).optional("pad", s.pad).optional("buffers", s.buffers);
  io.flag("transposed", s.transposed);
}
void spell(auto& io, Tensorize& s) { io("tensorize")(s.rows)(s.columns)(s.depth); }

struct Writer {
  std::vector<std::string> words;

  Writer& operator()(const std::string& word) {
    words.push_back(word);
    return *this;
  }
  Writer& operator()(int64_t number) { return (*this)(std::to_string(number)); }
  Writer& operator()(const std::vector<std::string>& names) { return (*this)(join(names, " ")); }
  Writer& optional(const char* keyword, int64_t number) {
    return number != 0 ? (*this)(keyword)(number) : *this;
  }
  void flag(const char* keyword, bool set) {
    if (set) (*this)(keyword);
  }
};

std::vector<std::string> words_of(Action action) {
  Writer writer;
  std::visit([&](auto& fields) { spell(writer, fields); }, action);
  return writer.words;
}

template <size_t... kKinds>
std::vector<Action> blank_actions(std::index_sequence<kKinds...> /*kinds*/) {
  return {Action(std::in_place_index<kKinds>)...};
}

/// Reads the words of one line. Commas count as spaces, and a colon is a word of its own.
class Reader {
 public:
  Reader(const Source& source, Span line) : source_(source), word_{line.begin, line.begin} {
    const std::string_view text = source.text;
    end_ = line.begin + std::min(text.substr(line.begin, line.end - line.begin).find('#'),
                                 line.end - line.begin);
    advance();
  }

  bool done() const { return word_.begin == end_; }
  Span span() const { return word_; }
  std::string_view peek() const {
    return std::string_view(source_.text).substr(word_.begin, word_.end - word_.begin);
  }

  [[noreturn]] void fail(std::string_view expected) const {
    throw SourceError(source_, word_,
                      done() ? fmt::format("expected {} before the end of the line", expected)
                             : fmt::format("expected {}, not `{}`", expected, peek()));
  }

  Reader& operator()(const char* keyword) {
    if (peek() != keyword) fail(fmt::format("`{}`", keyword));
    return advance();
  }

  Reader& operator()(std::string& name) {
    const auto is_letter = [](char c) {
      return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || c == '.';
    };
    if (done() || !std::ranges::all_of(peek(), is_letter)) fail("a name");
    name = peek();
    return advance();
  }

  Reader& operator()(int64_t& number) {
    const std::string_view word = peek();
    const auto [end, error] = std::from_chars(word.begin(), word.end(), number);
    if (error != std::errc() || end != word.end()) fail("a whole number");
    return advance();
  }

  Reader& operator()(std::vector<std::string>& names) {
    while (names.empty() || !done()) (*this)(names.emplace_back());
    return *this;
  }

  Reader& optional(const char* keyword, int64_t& number) {
    return peek() == keyword ? advance()(number) : *this;
  }

  void flag(const char* keyword, bool& set) {
    set = peek() == keyword;
    if (set) advance();
  }

 private:
  Reader& advance() {
    const std::string& text = source_.text;
    const auto is_space = [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == ','; };
    size_t at = word_.end;
    while (at < end_ && is_space(text[at])) ++at;
    word_.begin = at;
    while (at < end_ && !is_space(text[at]) && text[at] != ':') ++at;
    word_.end = at == word_.begin && at < end_ ? at + 1 : at;
    return *this;
  }

  const Source& source_;
  Span word_;
  size_t end_ = 0;
};

Action read_action(Reader& reader) {
  std::vector<std::string> keywords;
  for (Action& action : blank_actions(std::make_index_sequence<std::variant_size_v<Action>>())) {
    keywords.push_back(words_of(action).front());
    if (keywords.back() != reader.peek()) continue;
    std::visit([&](auto& fields) { spell(reader, fields); }, action);
    return action;
  }
  reader.fail("one of the steps " + quoted_list(keywords));
}

void read_version(Reader& reader, const Source& source) {
  const Span place = reader.span();
  int64_t version = 0;
  reader(version);
  if (version != kFormatVersion) {
    throw SourceError(source, place,
                      fmt::format("this schedule has format {}, and this version of Strop reads {}",
                                  version, kFormatVersion));
  }
}

struct ParsedSteps {
  Steps steps;
  std::vector<Span> lines;
};

ParsedSteps parse(const Source& source) {
  ParsedSteps parsed;
  for (size_t begin = 0, end = 0; begin < source.text.size(); begin = end + 1) {
    end = std::min(source.text.find('\n', begin), source.text.size());
    Reader reader(source, {begin, end});
    if (reader.done()) continue;
    const Span line{reader.span().begin, end};
    std::string stage;
    reader(stage);
    if (stage == "schedule" && reader.peek() != ":" && parsed.steps.empty()) {
      read_version(reader, source);
    } else {
      if (reader.peek() != ":") reader.fail("`:` after the stage's name, as in `C: vectorize n`");
      parsed.steps.push_back({stage, read_action(reader(":"))});
      parsed.lines.push_back(line);
    }
    if (!reader.done()) reader.fail("the end of the line");
  }
  return parsed;
}

}  // namespace

std::string to_string(const Step& step) {
  return step.stage + ": " + join(words_of(step.action), " ");
}

std::string to_string(const Steps& steps) {
  std::string text = fmt::format("schedule {}\n", kFormatVersion);
  for (const Step& step : steps) text += to_string(step) + '\n';
  return text;
}

Steps parse_steps(const Source& source) { return parse(source).steps; }

Steps parse_schedule(const Source& source, const Program& program) {
  const ParsedSteps parsed = parse(source);
  try {
    make_schedule(program, parsed.steps);
  } catch (const ScheduleError& error) {
    throw SourceError(source, parsed.lines[error.step], error.reason);
  }
  return parsed.steps;
}

}  // namespace strop
