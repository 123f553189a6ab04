#include "tests/numbers/every_way.h"

#include <elf.h>
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "core/compile/device.h"
#include "core/compile/kernel.h"
#include "core/schedule/text.h"
#include "core/support/text.h"
#include "core/target/host.h"
#include "tests/emulator/devices.h"
#include "tests/kernels.h"

namespace strop {
namespace {

template <typename Record>
Record record_at(const std::string& object, size_t start, size_t position = 0) {
  Record record{};
  std::memcpy(&record, &object.at(start + (position * sizeof record)), sizeof record);
  return record;
}

std::string output_name(size_t position) { return fmt::format("Y{}", position); }

Steps vectorize_all(const Program& program, const Target& target) {
  std::string text;
  for (const Stage& stage : program.stages) {
    text += fmt::format("{0}: split i by {1} into i lane\n{0}: vectorize lane\n",
                        program.tensor(stage.id()).name, target.lanes(program.lane_type(stage)));
  }
  return parse_steps({"test.schedule", text});
}

/// Adds the parameter's array if it is missing, and poisons it if it is only written.
Array& argument_for(const Program& program, const Parameter& parameter, NamedArrays& arrays) {
  const Tensor& tensor = program.tensor(parameter.tensor());
  Array& array =
      arrays.try_emplace(parameter.name, tensor.type, constant_shape(tensor)).first->second;
  if (!parameter.read) std::fill_n(array.data(), array.size_bytes(), std::byte{0xA5});
  return array;
}

}  // namespace

void Batch::add(const std::string& expression, std::vector<Exact> expected) {
  outputs_.push_back({expression, std::move(expected)});
}

void Batch::check() const {
  const Program whole = program();
  if (tests_gpu()) return check_results(run_on_gpu(whole, inputs_));
  check_interpreter(whole);
  for (const Isa& isa : all_isas()) {
    for (const bool vectorized : {false, true})
      check_code(whole, std::string(isa.name), vectorized);
  }
}

Program Batch::program() const {
  std::vector<std::string> inputs;
  for (const auto& [name, array] : inputs_) {
    inputs.push_back(fmt::format("{}({}) {}", to_string(array.type()), array.size(), name));
  }
  std::vector<std::string> outputs;
  std::string body;
  for (const Output& output : outputs_) {
    outputs.push_back(output_name(outputs.size()));
    body += fmt::format("{}(i) = {} where i in 0:{}\n", outputs.back(), output.expression,
                        output.expected.size());
  }
  return kernel(fmt::format("def f({}) -> ({}) {{\n{}}}", join(inputs), join(outputs), body));
}

void Batch::check_code(const Program& program, const std::string& isa, bool vectorized) const {
  SCOPED_TRACE(isa + (vectorized ? ", vectorized" : ", scalar"));
  const Target target = parse_target("cpu:" + isa, 1);
  const std::string object =
      compile_object(program, vectorized ? vectorize_all(program, target) : Steps{}, target);
  // This process has the compiler's helpers loaded, so that running would not show the need.
  EXPECT_THAT(undefined_symbols(object), Each(Not(testing::StartsWith("__"))));
  if (host_runs(target.isa)) check_results(run_object(object, program, inputs_));
}

void Batch::check_results(const NamedArrays& results) const {
  for (size_t position = 0; const Output& output : outputs_) {
    const Array& result = results.at(output_name(position++));
    for (int64_t i = 0; i < result.size(); ++i) {
      if (same(element_of(result, i), output.expected[i])) continue;
      ADD_FAILURE() << fmt::format("{}, not {:a}", describe(output, i), element_of(result, i));
      break;
    }
  }
}

void Batch::check_interpreter(const Program& program) const {
  Interpreter interpreter(program, {}, inputs_);
  for (size_t position = 0; const Output& output : outputs_) {
    const TensorId id = program.parameters[inputs_.size() + position++].tensor();
    const Type type = program.tensor(id).type;
    const Array expected = array_of(to_string(type), output.expected);
    for (int64_t i = 0; i < expected.size(); ++i) {
      const Estimate estimate = interpreter.element(id, i);
      const bool may_be_loose = type.is_float() || estimate.is_exact();
      if (may_be_loose && admits(type, estimate, read_element(type, expected.data(), i))) continue;
      ADD_FAILURE() << fmt::format("{}, but the interpreter has {:a} within {:a}",
                                   describe(output, i), estimate.real, estimate.error);
      break;
    }
  }
}

std::string Batch::describe(const Output& output, int64_t offset) const {
  std::string text = output.expression;
  for (const auto& [name, array] : inputs_) {
    text += fmt::format(", {} {} = {:a}", to_string(array.type()), name, element_of(array, offset));
  }
  return fmt::format("{}: it must be {:a}", text, output.expected[offset]);
}

std::vector<std::string> undefined_symbols(const std::string& object) {
  const auto header = record_at<Elf64_Ehdr>(object, 0);
  std::vector<std::string> names;
  for (size_t i = 0; i < header.e_shnum; ++i) {
    const auto table = record_at<Elf64_Shdr>(object, header.e_shoff, i);
    if (table.sh_type != SHT_SYMTAB) continue;
    const auto strings = record_at<Elf64_Shdr>(object, header.e_shoff, table.sh_link);
    for (size_t j = 1; j < table.sh_size / sizeof(Elf64_Sym); ++j) {
      const auto symbol = record_at<Elf64_Sym>(object, table.sh_offset, j);
      if (symbol.st_shndx == SHN_UNDEF)
        names.emplace_back(&object[strings.sh_offset + symbol.st_name]);
    }
  }
  return names;
}

NamedArrays run_object(const std::string& object, const Program& program, NamedArrays arrays) {
  std::vector<void*> arguments;
  for (const Parameter& parameter : program.parameters) {
    arguments.push_back(argument_for(program, parameter, arrays).data());
  }
  const std::vector<int64_t> unread_sizes(program.sizes.size());
  EXPECT_EQ(Kernel(object)(arguments, unread_sizes), 0);
  return arrays;
}

bool tests_gpu() { return std::getenv("STROP_TEST_TARGET") != nullptr; }

NamedArrays run_on_gpu(const Program& program, NamedArrays arrays) {
  const std::string name = std::getenv("STROP_TEST_TARGET");
  (name == "cuda" ? use_emulated_cuda : use_pocl)();
  const Target target = resolve_target(name, 1);
  const Device device(target.gpu->api, 0);
  std::map<std::string, DeviceBuffer> buffers;
  std::vector<void*> arguments;
  for (const Parameter& parameter : program.parameters) {
    const Array& array = argument_for(program, parameter, arrays);
    const DeviceBuffer& buffer = buffers[parameter.name] =
        device.allocate(static_cast<int64_t>(array.size_bytes()));
    buffer.write({array.data(), array.size_bytes()});
    arguments.push_back(buffer.handle());
  }
  const std::vector<int64_t> unread_sizes(program.sizes.size());
  EXPECT_EQ(GpuKernel(compile_object(program, {}, target), device)(arguments, unread_sizes), 0);
  for (auto& [parameter, array] : arrays)
    buffers.at(parameter).read({array.data(), array.size_bytes()});
  return arrays;
}

}  // namespace strop
