package yard.db;

import org.springframework.core.GenericTypeResolver;
import org.springframework.jdbc.core.*;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

public abstract class Table<T> {
    @SuppressWarnings("unchecked")
    protected T one(String sql) {
        var type = (Class<T>) GenericTypeResolver.resolveTypeArgument(getClass(), Table.class);
        var source = new DriverManagerDataSource("jdbc:h2:mem:");
        source.setDriverClassName("org.h2.Driver");
        return new JdbcTemplate(source).queryForObject(sql, new BeanPropertyRowMapper<>(type));
    }
}
