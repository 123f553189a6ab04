// Statements come in two styles, each of which can never read out of bounds:
//
// - In an exact statement every index has a `where` range and every tensor has the shape of its
//   size symbols, so subscripts may be anything that stays inside or is guarded.
// - In an inferred statement every subscript has one unknown index, so it sets a range. Such a
//   statement can read any tensor, and its result may have any shape and origin.
#include "tests/property/kernel_generator.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <set>
#include <vector>

#include "core/support/text.h"
#include "search/space/dice.h"

namespace strop {
namespace {

using Strings = std::vector<std::string>;

struct TensorInfo {
  std::string name;
  std::string type;
  Strings sizes;  ///< The size symbol that each dimension comes from.
  bool is_input = false;
  bool exact = true;  ///< Whether its shape is `sizes`, with subscripts from 0.
  bool is_read = false;
  bool folds_into_caller = false;
};

struct IndexInfo {
  std::string name;
  std::string size;
};

bool is_float(const std::string& type) { return type.find("int") == std::string::npos; }

class Generator {
 public:
  explicit Generator(uint64_t seed)
      : dice_(seed), main_type_(dice_.percent(55) ? "float" : any_type()) {}

  std::string kernel() {
    Strings sizes(dice_.pick({1, 2, 2, 2, 3}));
    for (std::string& size : sizes) size = any_size();
    add_input(sizes);
    for (int left = dice_.pick({1, 1, 2, 2, 3, 3, 4}); left > 0; --left) add_statement();
    const std::string outputs = output_list();
    return fmt::format("def kernel({}) -> ({}) {{\n{}}}\n", input_list(), outputs, body_);
  }

 private:
  std::string any_size() { return dice_.pick({"M", "N", "K"}); }

  std::string any_type() {
    return dice_.pick({"float", "double", "double", "int32", "int32", "int32", "int64", "int16",
                       "int8", "uint8", "half", "bfloat16"});
  }

  std::string usual_type() { return dice_.percent(88) ? main_type_ : any_type(); }

  size_t add_input(const Strings& sizes) { return add_input(sizes, usual_type()); }

  size_t add_input(const Strings& sizes, const std::string& type) {
    tensors_.push_back({fmt::format("X{}", tensors_.size()), type, sizes, true});
    declared_sizes_.insert(sizes.begin(), sizes.end());
    return tensors_.size() - 1;
  }

  std::string input_list() const {
    Strings inputs;
    for (const TensorInfo& tensor : tensors_) {
      if (!tensor.is_input) continue;
      const std::string shape = tensor.sizes.empty() ? "" : "(" + join(tensor.sizes, ",") + ")";
      inputs.push_back(fmt::format("{}{} {}", tensor.type, shape, tensor.name));
    }
    return join(inputs);
  }

  std::string output_list() {
    Strings outputs;
    for (size_t id = 0; id < tensors_.size(); ++id) {
      const TensorInfo& tensor = tensors_[id];
      if (tensor.is_input) continue;
      if (id == latest_ || tensor.folds_into_caller || dice_.percent(tensor.is_read ? 25 : 90)) {
        outputs.push_back(tensor.name);
      }
    }
    return join(outputs);
  }

  void add_statement() {
    indices_.clear();
    clauses_.clear();
    mentioned_.clear();
    window_.clear();
    target_.reset();
    source_ = dice_.percent(85) ? latest_ : dice_.below(tensors_.size());
    exact_ = tensors_[source_].exact && dice_.percent(70);
    if (!tensors_[source_].is_input && dice_.percent(25)) {
      reassign();
    } else {
      define();
    }
  }

  void add_index(const std::string& size) {
    indices_.push_back({std::string(1, "ijkl"[indices_.size()]), size});
    if (!declared_sizes_.contains(size)) add_input({size});
  }

  /// An index for each dimension of the source, and sometimes one more.
  void choose_indices() {
    for (const std::string& size : Strings(tensors_[source_].sizes)) add_index(size);
    if (indices_.empty() || (indices_.size() < 3 && dice_.percent(45))) add_index(any_size());
  }

  void define() {
    choose_indices();
    if (dice_.percent(30)) dice_.shuffle(indices_);
    const size_t rank = dice_.percent(45)   ? indices_.size()
                        : dice_.percent(75) ? indices_.size() - 1
                                            : dice_.below(indices_.size());
    TensorInfo tensor{.type = usual_type(), .exact = exact_};
    for (size_t d = 0; d < rank; ++d) tensor.sizes.push_back(indices_[d].size);
    type_ = tensor.type;
    if (!exact_ && dice_.percent(50)) open_window();
    for (const IndexInfo& index : indices_) bound(index, "0", index.size);

    const std::string value = right_side(read(source_));
    tensor.folds_into_caller = dice_.percent(12);
    const std::string assign = tensor.folds_into_caller ? any_fold()
                               : reduces(rank)          ? any_fold() + "!"
                                                        : "=";
    tensor.name = fmt::format("T{}", tensors_.size());
    emit(tensor.name + bare_subscripts(rank), assign, value);
    latest_ = tensors_.size();
    tensors_.push_back(tensor);
  }

  void reassign() {
    target_ = source_;
    latest_ = source_;
    const TensorInfo tensor = tensors_[source_];
    const size_t rank = tensor.sizes.size();
    type_ = tensor.type;
    choose_indices();
    for (const IndexInfo& index : indices_) {
      const bool partial = dice_.percent(25);
      bound(index, partial ? dice_.pick({"0", "1", "3"}) : "0",
            index.size + (partial ? dice_.pick({"", "-1", "/2"}) : ""));
    }
    for (size_t d = 0; d < rank; ++d) mentioned_.insert(indices_[d].name);

    const std::string element = tensor.name + bare_subscripts(rank);
    if (reduces(rank) || dice_.percent(40)) {
      const std::string fold = any_fold() + (dice_.percent(20) ? "!" : "");
      emit(element, fold, right_side(any_read()));
    } else {
      emit(element, "=", right_side(element));
    }
  }

  void bound(const IndexInfo& index, const std::string& low, const std::string& high) {
    if (!exact_) return;
    clauses_.push_back(fmt::format("{} in {}:{}", index.name, low, high));
    mentioned_.insert(index.name);
  }

  /// A short reduced index that subscripts may add, as in convolution and pooling.
  void open_window() {
    window_ = "w";
    clauses_.push_back("w in " + std::string(dice_.pick({"0:2", "0:3", "-1:2"})));
  }

  bool reduces(size_t rank) const { return indices_.size() > rank || !window_.empty(); }
  std::string any_fold() { return dice_.pick({"+=", "+=", "+=", "+=", "max=", "min=", "*="}); }

  std::string bare_subscripts(size_t rank) const {
    Strings names;
    for (size_t d = 0; d < rank; ++d) names.push_back(indices_[d].name);
    return "(" + join(names, ",") + ")";
  }

  void emit(const std::string& element, const std::string& assign, const std::string& value) {
    body_ += fmt::format("  {} {} {}({}){}\n", element, assign, type_, value,
                         clauses_.empty() ? "" : " where " + join(clauses_));
  }

  /// An expression that starts with `first`, and in which every index gets a range.
  std::string right_side(const std::string& first) {
    std::string value = first;
    if (dice_.percent(30)) {
      value += " * " + any_read();
    } else {
      for (int left = dice_.between(0, 3); left > 0; --left) value = extend(value);
    }
    for (const IndexInfo& index : indices_) {
      if (mentioned_.contains(index.name)) continue;
      value =
          fmt::format("({}) * {}({})", value, tensors_[add_input({index.size})].name, index.name);
    }
    return value;
  }

  /// Wraps `value` in one more operation.
  std::string extend(const std::string& value) {
    const std::string other = leaf();
    switch (dice_.below(10)) {
      case 0: return fmt::format("{}({}, {})", dice_.pick({"min", "max"}), value, other);
      case 1: return fmt::format("({} ? {} : {})", condition(), value, other);
      case 2: return fmt::format("{}({})", dice_.pick({"-", "abs", "sign"}), value) + " + " + other;
      case 3:
        if (is_float(type_)) return fmt::format("({}) / (abs({}) + 1.5)", value, other);
        return fmt::format("({}) {} {}", value, dice_.pick({"/", "%"}), other);
      case 4:
        if (is_float(type_)) {
          return fmt::format("{}(min(abs({}), 3)) - {}",
                             dice_.pick({"exp", "tanh", "sqrt", "sigmoid"}), value, other);
        }
        [[fallthrough]];
      default: return fmt::format("({} {} {})", value, dice_.pick({"+", "+", "-", "*"}), other);
    }
  }

  std::string condition() {
    const std::string index = dice_.pick(indices_).name;
    switch (dice_.below(4)) {
      case 0: return fmt::format("{} <= {}", index, dice_.pick(indices_).name);
      case 1: return index + " % 3 == 1";
      case 2: return fmt::format("{} > 1 && {} < 2", index, any_read());
      default: return any_read() + " > 1";
    }
  }

  std::string leaf() {
    if (dice_.percent(70)) return any_read();
    switch (dice_.below(4)) {
      case 0: return dice_.pick(indices_).name;
      case 1: return dice_.pick(declared_sizes_);
      case 2: return tensors_[add_input({})].name;
      default: return is_float(type_) ? dice_.pick({"0.5", "-1.25"}) : dice_.pick({"3", "-2"});
    }
  }

  std::string any_read() {
    const size_t id = dice_.percent(30) ? source_ : dice_.below(tensors_.size());
    if (id != target_ && (tensors_[id].exact || !exact_) && dice_.percent(65)) return read(id);

    Strings sizes;
    for (const IndexInfo& index : indices_) sizes.push_back(index.size);
    if (dice_.percent(40)) dice_.shuffle(sizes);
    sizes.erase(sizes.begin(), sizes.begin() + static_cast<ptrdiff_t>(dice_.below(sizes.size())));
    return read(add_input(sizes));
  }

  std::string read(size_t id) {
    tensors_[id].is_read = true;
    const TensorInfo tensor = tensors_[id];
    std::vector<IndexInfo> unused = indices_;
    Strings subscripts;
    Strings guards;
    for (const std::string& size : tensor.sizes) {
      const auto match = std::ranges::find(unused, size, &IndexInfo::size);
      const IndexInfo index = match != unused.end() ? *match : dice_.pick(indices_);
      if (match != unused.end()) unused.erase(match);
      mentioned_.insert(index.name);
      subscripts.push_back(exact_ ? exact_subscript(index, size, guards)
                                  : inferred_subscript(index.name));
    }
    std::string element = fmt::format("{}({})", tensor.name, join(subscripts));
    if (guards.empty()) return element;
    return fmt::format("({} ? {} : {}(1))", join(guards, " && "), element, tensor.type);
  }

  std::string exact_subscript(const IndexInfo& index, const std::string& size, Strings& guards) {
    const auto spell = [&](const char* pattern) {
      return fmt::format(fmt::runtime(pattern), fmt::arg("i", index.name), fmt::arg("n", size),
                         fmt::arg("j", dice_.pick(indices_).name));
    };
    if (index.size == size && dice_.percent(80)) return index.name;
    if (index.size == size && dice_.percent(55)) {
      return spell(dice_.pick(
          {"{n}-1-{i}", "{i}/2", "({i}+3) % {n}", "min({i}+1, {n}-1)", "max({i}-2, 0)"}));
    }
    if (dice_.percent(20)) {
      const size_t positions = add_input({index.size}, "int32");
      guards.push_back(size + " > 0");
      return fmt::format("{}({}) % {}", tensors_[positions].name, index.name, size);
    }
    std::string subscript =
        spell(dice_.pick({"{i}", "{i}-1", "{i}+2", "2*{i}", "3*{i}-1", "{i}+{j}", "{i}-{j}+1"}));
    guards.push_back(fmt::format("{0} >= 0 && {0} < {1}", subscript, size));
    return subscript;
  }

  std::string inferred_subscript(const std::string& index) {
    if (!window_.empty() && dice_.percent(40)) {
      return dice_.pick({"", "", "2*"}) + index + dice_.pick({"+", "+", "-"}) + window_;
    }
    return dice_.percent(70) ? index : index + dice_.pick({"+1", "+2", "-1", "*2", "*3+1", "/2"});
  }

  Dice dice_;
  std::string main_type_;
  std::vector<TensorInfo> tensors_;
  std::set<std::string> declared_sizes_;
  size_t latest_ = 0;
  std::string body_;

  // The statement in the making.
  bool exact_ = true;
  std::string type_;
  size_t source_ = 0;             ///< The tensor that it surely reads.
  std::optional<size_t> target_;  ///< The tensor that it re-assigns.
  std::vector<IndexInfo> indices_;
  std::string window_;
  Strings clauses_;
  std::set<std::string> mentioned_;  ///< The indices that will get a range.
};

}  // namespace

std::string random_kernel(uint64_t seed) { return Generator(seed).kernel(); }

}  // namespace strop
