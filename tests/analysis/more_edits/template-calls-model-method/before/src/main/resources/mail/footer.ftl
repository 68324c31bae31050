Next week: ${account.owedAfter(7)}
