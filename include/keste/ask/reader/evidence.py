"""What the words of a question say for each cell."""

import torch
from torch import Tensor, nn

from keste.ask.reader.matching import KINDS

ROLES, EVIDENCE = 24, 48
_PAIRS_AT_ONCE = 200_000  # of a word and a cell


class Evidence(nn.Module):
    """Each word is weighed alone, in its role, by what it matches around the cell and what it matches elsewhere."""

    def __init__(self) -> None:
        super().__init__()
        self.cell, self.row, self.column = (nn.Linear(scopes * KINDS, EVIDENCE) for scopes in (3, 5, 5))
        self.role, self.gate = nn.Linear(ROLES, EVIDENCE), nn.Linear(ROLES, EVIDENCE)

    def forward(self, matches: Tensor, roles: Tensor, owners: Tensor, grid: Tensor, is_filled: Tensor) -> Tensor:
        """`matches` is by word, text and kind, and `owners` has each word's question. By question, row and column."""
        total = matches.new_zeros(int(owners[-1]) + 1, *grid.shape, EVIDENCE)
        for words in torch.arange(len(owners), device=owners.device).split(max(1, _PAIRS_AT_ONCE // grid.numel())):
            total.index_add_(0, owners[words], self._of_words(matches[words], roles[words], grid, is_filled))
        return total

    def _of_words(self, matches: Tensor, roles: Tensor, grid: Tensor, is_filled: Tensor) -> Tensor:
        cells, title, roles = 2 * matches[:, grid], 2 * matches[:, :1, None], roles[:, None, None]
        rows, headers, columns = cells.amax(2, keepdim=True), cells[:, :1], cells[:, 1:].amax(1, keepdim=True)
        best_row, best_header = rows[:, 1:].amax(1, keepdim=True), headers.amax(2, keepdim=True)
        around, anywhere = rows.maximum(headers.maximum(title)), best_row.maximum(best_header).maximum(title)
        filled_header = (headers * is_filled).amax(2, keepdim=True)  # `Where may it hail?` names no row.
        usual_row, usual_header = rows[:, 1:].mean(1, keepdim=True), headers.mean(2, keepdim=True)
        of_row = rows, rows - best_row, rows - usual_row, cells[:, :, :1], filled_header - best_header
        of_column = headers, headers - best_header, headers - usual_header, columns, title.expand_as(columns)
        heard = self.cell(torch.cat([cells, around, anywhere - around], -1))
        heard = heard + self.row(torch.cat(of_row, -1)) + (self.column(torch.cat(of_column, -1)) + self.role(roles))
        return torch.relu(heard) * torch.sigmoid(self.gate(roles))
